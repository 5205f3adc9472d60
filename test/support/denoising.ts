/** The shipped models on a raster, and what they gained. */
import { DEFAULT_MODEL } from '../../src/denoise/catalogue.ts';
import { Denoiser, type Settings } from '../../src/denoise/denoise.ts';
import type { TileRunner } from '../../src/denoise/runner.ts';
import type { Raster, Rect } from '../../src/image/raster.ts';
import { compare } from '../../src/metrics/metrics.ts';
import type { BackendChoice } from '../../src/node/runtimes.ts';
import { openServices } from '../../src/node/services.ts';
import { MODELS } from './paths.ts';

export const services = await openServices('auto', console.error, MODELS);

/** Services with a checkpoint added, and that model's id. */
export async function withCheckpoint(path: string, backend: BackendChoice = 'auto') {
  const opened = await openServices(backend, console.error, MODELS);
  return { ...opened, added: await opened.addCheckpoint(path) };
}

export const withSide = (side: number): TileRunner => ({
  run: (...job) => services.runner.run(...job),
  tileSide: () => side,
});

export const denoise = (
  raster: Raster,
  model = DEFAULT_MODEL,
  more: Partial<Settings> = {},
  runner: TileRunner = services.runner,
) => new Denoiser(runner, services.models, raster).denoise({ model, ...more });

/** In dB. */
export const gain = (clean: Raster, noisy: Raster, result: Raster, rect?: Rect) =>
  compare(clean, result, rect).psnr - compare(clean, noisy, rect).psnr;
