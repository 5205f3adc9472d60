/** Mixes the denoised picture back with the original, with no need to run a network again. */
import { clamp, colourBands, luma, storage, type Raster } from '../image/raster.ts';

/** Each from 0 to 100. `strength` scales the other two. */
export interface Amounts {
  strength: number;
  luminance: number;
  colour: number;
}

export const FULL: Amounts = { strength: 100, luminance: 100, colour: 100 };

/** Returns `denoised` itself at full strength, and otherwise a new raster. */
export function applyStrength(original: Raster, denoised: Raster, amounts: Amounts): Raster {
  const luminance = (amounts.strength * amounts.luminance) / 1e4;
  const colour = (amounts.strength * amounts.colour) / 1e4;
  if (luminance === 1 && colour === 1) return denoised;
  const { bands, data: from } = original;
  const to = denoised.data;
  const data = from.slice();
  const { low, high, half } = storage(original);
  if (colourBands(original) === 1) {
    for (let i = 0; i < data.length; i += bands)
      data[i] = from[i]! + luminance * (to[i]! - from[i]!) + half;
    return { ...original, data };
  }
  for (let i = 0; i < data.length; i += bands) {
    const red = to[i]! - from[i]!;
    const green = to[i + 1]! - from[i + 1]!;
    const blue = to[i + 2]! - from[i + 2]!;
    const shared = (luminance - colour) * luma(red, green, blue);
    data[i] = clamp(from[i]! + shared + colour * red, low, high) + half;
    data[i + 1] = clamp(from[i + 1]! + shared + colour * green, low, high) + half;
    data[i + 2] = clamp(from[i + 2]! + shared + colour * blue, low, high) + half;
  }
  return { ...original, data };
}
