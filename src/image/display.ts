/** What an ICC profile means, in forms that can be used without a colour engine. */
import { scoped, toImage, type VipsModule } from './vips.ts';

export type DisplaySpace = 'srgb' | 'display-p3';

export const GRID = 33;

/** GRID³ display colours in 0..65535, blue varying fastest, for samples at (i / (GRID - 1))². */
export interface DisplayTable {
  space: DisplaySpace;
  colours: Uint16Array;
}

function converted(
  vips: VipsModule,
  icc: Uint8Array,
  data: Uint16Array,
  grey: boolean,
  target: string,
): Uint16Array {
  return scoped(vips, () => {
    const bands = grey ? 1 : 3;
    const image = toImage(vips, {
      width: data.length / bands,
      height: 1,
      bands,
      data,
      white: 65535,
    });
    image.setBlob('icc-profile-data', icc);
    return image.iccTransform(target, { embedded: true, depth: 16 }).writeToMemory() as Uint16Array;
  });
}

/** In linear light, a fifth of white shows as 0.48. At a gamma of 1.4 it shows as 0.36. */
export function isLinear(vips: VipsModule, icc: Uint8Array, grey: boolean): boolean {
  try {
    const fifth = new Uint16Array(grey ? 1 : 3).fill(65535 / 5);
    return converted(vips, icc, fifth, grey, 'srgb')[1]! > 0.4 * 65535;
  } catch {
    // Like a browser, we take a picture with an unusable profile as sRGB.
    return false;
  }
}

/** Returns nothing where the samples can be shown as they are, or the profile is unusable. */
export function displayTable(
  vips: VipsModule,
  icc: Uint8Array,
  grey: boolean,
  space: DisplaySpace,
): DisplayTable | undefined {
  const count = GRID ** 3;
  // Squares put more points in the shadows, where a linear profile bends most.
  const nodes = Uint16Array.from({ length: 3 * count }, (_, i) => {
    const step = Math.floor(Math.floor(i / 3) / GRID ** (grey ? 2 : 2 - (i % 3))) % GRID;
    return Math.round((step / (GRID - 1)) ** 2 * 65535);
  });
  const data = grey ? nodes.filter((_, i) => i % 3 === 0) : nodes;
  const convert = (target: string): Uint16Array => converted(vips, icc, data, grey, target);
  const colours = convert('srgb');
  if (colours.every((value, i) => Math.abs(value - nodes[i]!) < 2 * 257)) return undefined;
  return { space, colours: space === 'srgb' ? colours : convert('p3') };
}
