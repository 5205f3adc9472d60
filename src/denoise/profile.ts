/** The whole picture's noise, measured once, so that every tile is told the same. */
import { DegrainError } from '../errors.ts';
import { sizeText, whole, type Rect, type Size } from '../image/raster.ts';
import type { Model } from './catalogue.ts';
import type { TileRunner } from './runner.ts';
import type { Source } from './source.ts';

/** The noise level as a percentage of what was measured. */
export const LEVEL = { least: 50, auto: 100, most: 300 };
/** The side of the smallest area in which noise can be measured. */
export const LEAST_PATCH = 16;
/** Along each side of the sample, whatever the picture's size. */
const CELLS = 32;

export function checkPatch(patch: Rect, picture: Size): void {
  const { x, y, width, height } = patch;
  if (Math.min(width, height) < LEAST_PATCH)
    throw new DegrainError(
      'settings',
      `the noise patch must be at least ${LEAST_PATCH} pixels a side.`,
    );
  if (Math.min(x, y) < 0 || x + width > picture.width || y + height > picture.height)
    throw new DegrainError(
      'settings',
      `the noise patch lies outside the picture, which is ${sizeText(picture)}.`,
    );
}

/** The second input of a graph that is `profiled`, at the level Auto. */
export async function measureProfile(
  runner: TileRunner,
  model: Model,
  source: Source,
  patch?: Rect,
): Promise<Float32Array> {
  const area = patch ?? whole(source.raster);
  const tile = source.mosaic(area, CELLS, model.graphs.profile!.multiple);
  const measured = await runner.run({ model, role: 'profile', tile, precise: true });
  return Float32Array.of(...measured, patch ? 1 : 0, 1);
}

export const atLevel = (profile: Float32Array, factor: number): Float32Array =>
  profile.with(-1, Math.min(factor, LEVEL.most / LEVEL.auto));
