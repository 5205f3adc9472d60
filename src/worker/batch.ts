/** Takes one file of a batch to its saved form, and keeps nothing. */
import { denoiseFile, type Services } from '../denoise/file.ts';
import type { Recipe } from '../denoise/recipe.ts';
import type { Progress } from '../denoise/schedule.ts';
import type { Facts } from '../image/picture.ts';
import { around } from '../image/raster.ts';
import { toBitmap } from './services.ts';

export type BatchNews = { facts: Facts; thumbnail: ImageBitmap } | { progress: Progress };

const THUMBNAIL = { width: 96, height: 96 };

export async function convert(
  services: Services<Blob>,
  file: File,
  recipe: Recipe,
  onNews: (news: BatchNews) => unknown,
  signal: AbortSignal,
): Promise<Blob> {
  const { bytes } = await denoiseFile(services, file, recipe, {
    signal,
    onProgress: (progress) => onNews({ progress }),
    async onOpen(picture) {
      const { facts, raster } = picture;
      const rect = around(raster, Math.min(raster.width, raster.height));
      await onNews({ facts, thumbnail: await toBitmap(picture, { ...THUMBNAIL, rect }) });
    },
  });
  return bytes;
}
