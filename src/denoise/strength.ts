/** Mixes the denoised picture back with the original, with no need to run a network again. */
import { clamp, colourBands, luma, rowsOf, storage, type Raster } from '../image/raster.ts';
import { TEXTURE_CELL, textureOf } from './texture.ts';

/** Each from 0 to 100. `strength` scales `luminance` and `colour`. */
export interface Amounts {
  strength: number;
  luminance: number;
  colour: number;
  /** How much grain is put back where the picture has texture. */
  detail: number;
}

/** The network's result as it is. */
export const FULL: Amounts = { strength: 100, luminance: 100, colour: 100, detail: 0 };
/** The share of the removed grain that a detail of 100 puts back. */
const MOST_DETAIL = 0.7;

export const isFull = ({ strength, luminance, colour, detail }: Amounts): boolean =>
  Math.min(strength, luminance, colour) === 100 && detail === 0;

/** Returns `denoised` itself at full strength, and otherwise a new raster. */
export function applyStrength(original: Raster, denoised: Raster, amounts: Amounts): Raster {
  if (isFull(amounts)) return denoised;
  const luminance = (amounts.strength * amounts.luminance) / 1e4;
  const colour = (amounts.strength * amounts.colour) / 1e4;
  const detail = (MOST_DETAIL * amounts.detail) / 100;
  const { width, height, bands, data: from } = original;
  const to = denoised.data;
  const data = from.slice();
  const { low, high, half } = storage(original);
  const grey = colourBands(original) === 1;
  const none = new Float32Array(width);
  const textureRow =
    detail > 0
      ? rowsOf(textureOf(original, denoised), width, TEXTURE_CELL, TEXTURE_CELL)
      : () => none;
  for (let y = 0, i = 0; y < height; y++) {
    const texture = textureRow(y);
    for (let x = 0; x < width; x++, i += bands) {
      const grain = luminance * (1 - detail * texture[x]!);
      const red = to[i]! - from[i]!;
      if (grey) {
        data[i] = from[i]! + grain * red + half;
        continue;
      }
      const green = to[i + 1]! - from[i + 1]!;
      const blue = to[i + 2]! - from[i + 2]!;
      const shared = (grain - colour) * luma(red, green, blue);
      data[i] = clamp(from[i]! + shared + colour * red, low, high) + half;
      data[i + 1] = clamp(from[i + 1]! + shared + colour * green, low, high) + half;
      data[i + 2] = clamp(from[i + 2]! + shared + colour * blue, low, high) + half;
    }
  }
  return { ...original, data };
}
