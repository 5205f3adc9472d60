/** Takes one file of a batch from its bytes to its saved form, and keeps nothing. */
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import { Latest } from '../denoise/queue.ts';
import type { Progress } from '../denoise/schedule.ts';
import type { Amounts } from '../denoise/strength.ts';
import { naming } from '../errors.ts';
import type { SaveOptions } from '../image/formats.ts';
import type { Facts } from '../image/picture.ts';
import { around } from '../image/raster.ts';
import { saveResult } from './photo.ts';
import { toBitmap, type Workshop } from './workshop.ts';

export interface Recipe {
  settings: Settings;
  amounts: Amounts;
  options: SaveOptions;
}

export type BatchNews = { facts: Facts; thumbnail: ImageBitmap } | { progress: Progress };

const THUMBNAIL = { width: 96, height: 96 };

export class BatchDesk {
  readonly #latest = new Latest();

  constructor(private readonly workshop: Workshop) {}

  cancel(): void {
    this.#latest.next();
  }

  async convert(
    file: File,
    name: string,
    recipe: Recipe,
    onNews: (news: BatchNews) => unknown,
  ): Promise<Blob> {
    const { files, runner, models } = this.workshop;
    const signal = this.#latest.next();
    const picture = await files.read(file, name);
    const { facts, raster } = picture;
    const rect = around(raster, Math.min(raster.width, raster.height));
    await onNews({ facts, thumbnail: await toBitmap(picture, { ...THUMBNAIL, rect }) });
    return naming(name, async () => {
      const watcher = { signal, onProgress: (progress: Progress) => onNews({ progress }) };
      const result = await new Denoiser(runner, models, raster).denoise(recipe.settings, watcher);
      return saveResult(this.workshop, picture, result, recipe.amounts, recipe.options);
    });
  }
}
