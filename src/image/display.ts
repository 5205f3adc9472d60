/** Turns an ICC profile into a table that the viewer can apply without a colour engine. */
import { scoped, toImage, type VipsModule } from './vips.ts';

export type DisplaySpace = 'srgb' | 'display-p3';

export const GRID = 33;

/** GRID³ display colours in 0..65535, blue varying fastest, for samples at (i / (GRID - 1))². */
export interface DisplayTable {
  space: DisplaySpace;
  colours: Uint16Array;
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
  const convert = (target: string): Uint16Array =>
    scoped(vips, () => {
      const data = grey ? nodes.filter((_, i) => i % 3 === 0) : nodes;
      const size = { width: GRID * GRID, height: GRID, bands: grey ? 1 : 3 };
      const image = toImage(vips, { ...size, data, white: 65535 });
      image.setBlob('icc-profile-data', icc);
      return image
        .iccTransform(target, { embedded: true, depth: 16 })
        .writeToMemory() as Uint16Array;
    });
  const colours = convert('srgb');
  if (colours.every((value, i) => Math.abs(value - nodes[i]!) < 2 * 257)) return undefined;
  return { space, colours: space === 'srgb' ? colours : convert('p3') };
}
