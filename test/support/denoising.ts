/** The shipped models on a raster, and what they gained. */
import { openLab } from '../../src/cli/platform.ts';
import { DEFAULT_MODEL } from '../../src/denoise/catalogue.ts';
import { Denoiser, type Settings } from '../../src/denoise/denoise.ts';
import type { Runner } from '../../src/denoise/runner.ts';
import type { Raster, Rect } from '../../src/image/raster.ts';
import { compare } from '../../src/metrics/metrics.ts';
import { MODELS } from './paths.ts';

export const lab = await openLab(MODELS, 'auto');

export const withSide = (side: number): Runner => ({
  run: (...job) => lab.runner.run(...job),
  tileSide: () => side,
});

export const denoise = (
  raster: Raster,
  model = DEFAULT_MODEL,
  more: Partial<Settings> = {},
  runner: Runner = lab.runner,
) => new Denoiser(runner, lab.models, raster).denoise({ model, ...more });

/** In dB. */
export const gain = (clean: Raster, noisy: Raster, result: Raster, rect?: Rect) =>
  compare(clean, result, rect).psnr - compare(clean, noisy, rect).psnr;
