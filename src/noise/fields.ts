/** Noise in which neighbouring pixels are alike, as it is in real pictures. */
import type { Size } from '../image/raster.ts';
import type { Random } from './random.ts';

/** A field has a variance of 1, on average over the picture. */
export type Field = (pixel: number) => number;

/** Convolves across and then down, and drops the rim that the taps can't fill. */
function filtered(values: Float32Array, { width, height }: Size, taps: number[]): Float32Array {
  const stride = width + taps.length - 1;
  const sum = (from: Float32Array, start: number, step: number): number => {
    let total = 0;
    for (let i = 0; i < taps.length; i++) total += taps[i]! * from[start + i * step]!;
    return total;
  };
  const rows = new Float32Array(width * (height + taps.length - 1)).map((_, i) =>
    sum(values, Math.floor(i / width) * stride + (i % width), 1),
  );
  return new Float32Array(width * height).map((_, i) => sum(rows, i, width));
}

const white = ({ width, height }: Size, rim: number, random: Random): Float32Array =>
  new Float32Array((width + 2 * rim) * (height + 2 * rim)).map(() => random.normal());

/** Clumps that are about `diameter` pixels across. */
export function grainField(size: Size, diameter: number, random: Random): Field {
  const spread = diameter / 2.5;
  const rim = Math.ceil(3 * spread);
  const bell = Array.from({ length: 2 * rim + 1 }, (_, i) =>
    Math.exp(-(((i - rim) / spread) ** 2) / 2),
  );
  const taps = bell.map((tap) => tap / Math.hypot(...bell));
  const values = filtered(white(size, rim, random), size, taps);
  return (pixel) => values[pixel]!;
}

/** Red, green and blue, each interpolated from its own cells of a Bayer sensor. */
export function bayerFields(size: Size, random: Random): Field[] {
  const cells = white(size, 1, random);
  const stride = size.width + 2;
  return [0, 1, 2].map((colour) => {
    const own = cells.map((value, i) =>
      ((i % stride) % 2) + (Math.floor(i / stride) % 2) === colour ? value : 0,
    );
    const values = filtered(own, size, [0.5, 1, 0.5]);
    // The taps leave each set of cells 9/16 of its variance, and green has two sets.
    const scale = 1 / Math.sqrt((colour === 1 ? 2 : 1) * (9 / 16));
    return (pixel) => scale * values[pixel]!;
  });
}
