/** SSIM with a Gaussian window of σ 1.5 and population covariance, block by block. */
import { colourBands, type Raster, type Rect } from '../image/raster.ts';

export const SSIM_RADIUS = 5;
const SIDE = 2 * SSIM_RADIUS + 1;
const bell = (distance: number): number => Math.exp(-(distance ** 2) / (2 * 1.5 ** 2));
const TOTAL = [1, 2, 3, 4, 5].reduce((sum, distance) => sum + 2 * bell(distance), 1);
const WEIGHTS = Float64Array.from([0, 1, 2, 3, 4, 5], (distance) => bell(distance) / TOTAL);

/**
 * Blurs each of `runs` runs of `length` values, and writes the result as columns, which transposes
 * them. Two calls blur both ways. The window slides through locals, so each value is read once.
 */
function blurRuns(from: Float64Array, to: Float64Array, runs: number, length: number): void {
  const [w0, w1, w2, w3, w4, w5] = [
    WEIGHTS[0]!,
    WEIGHTS[1]!,
    WEIGHTS[2]!,
    WEIGHTS[3]!,
    WEIGHTS[4]!,
    WEIGHTS[5]!,
  ];
  for (let run = 0; run < runs; run++) {
    let i = run * length;
    const end = i + length;
    // prettier-ignore
    let a = from[i++]!, b = from[i++]!, c = from[i++]!, d = from[i++]!, e = from[i++]!,
      f = from[i++]!, g = from[i++]!, h = from[i++]!, j = from[i++]!, k = from[i++]!;
    for (let out = run; i < end; out += runs) {
      const l = from[i++]!;
      to[out] =
        w0 * f + w1 * (e + g) + (w2 * (d + h) + w3 * (c + j)) + (w4 * (b + k) + w5 * (a + l));
      // prettier-ignore
      { a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = j; j = k; k = l; }
    }
  }
}

/**
 * Blocks of this side stay in the processor's cache. With their margin they must not be a power of
 * two wide, or the transposed writes compete for the same cache lines.
 */
const BLOCK = 114;
const plane = (): Float64Array => new Float64Array((BLOCK + SIDE) ** 2);
const PLANES = {
  meanA: plane(),
  meanB: plane(),
  squares: plane(),
  product: plane(),
  scratch: plane(),
};

function load(raster: Raster, channel: number, block: Rect, to: Float64Array): void {
  const { data, bands } = raster;
  const scale = 1 / raster.white;
  for (let y = 0, out = 0; y < block.height; y++) {
    let i = ((block.y + y) * raster.width + block.x) * bands + (channel % colourBands(raster));
    for (let x = block.width; x > 0; x--, i += bands) to[out++] = data[i]! * scale;
  }
}

/** Leaves the SSIM of each window that fits in the block in `scratch`, and returns their sum. */
function blockSsim({ width, height }: Rect): number {
  const { meanA, meanB, squares, product, scratch } = PLANES;
  const C1 = 0.01 ** 2;
  const C2 = 0.03 ** 2;
  for (let i = 0; i < width * height; i++) {
    squares[i] = meanA[i]! * meanA[i]! + meanB[i]! * meanB[i]!;
    product[i] = meanA[i]! * meanB[i]!;
  }
  for (const values of [meanA, meanB, squares, product]) {
    blurRuns(values, scratch, height, width);
    blurRuns(scratch, values, width - SIDE + 1, height);
  }
  let sum = 0;
  for (let i = 0, count = (width - SIDE + 1) * (height - SIDE + 1); i < count; i++) {
    const both = meanA[i]! * meanB[i]!;
    const each = meanA[i]! * meanA[i]! + meanB[i]! * meanB[i]!;
    const value =
      ((2 * both + C1) * (2 * (product[i]! - both) + C2)) /
      ((each + C1) * (squares[i]! - each + C2));
    scratch[i] = value;
    sum += value;
  }
  return sum;
}

/** The mean over the windows that fit in `rect`. Adds each window's value to `map`, if given. */
export function ssimOfChannel(
  a: Raster,
  b: Raster,
  channel: number,
  rect: Rect,
  map?: Float32Array,
): number {
  const [columns, rows] = [rect.width - SIDE + 1, rect.height - SIDE + 1];
  let sum = 0;
  for (let top = 0; top < rows; top += BLOCK) {
    for (let left = 0; left < columns; left += BLOCK) {
      const [across, down] = [Math.min(BLOCK, columns - left), Math.min(BLOCK, rows - top)];
      const block = {
        x: rect.x + left,
        y: rect.y + top,
        width: across + SIDE - 1,
        height: down + SIDE - 1,
      };
      load(a, channel, block, PLANES.meanA);
      load(b, channel, block, PLANES.meanB);
      sum += blockSsim(block);
      for (let y = 0; map && y < down; y++) {
        const start = (block.y + y + SSIM_RADIUS) * a.width + block.x + SSIM_RADIUS;
        for (let x = 0; x < across; x++) map[start + x]! += PLANES.scratch[y * across + x]!;
      }
    }
  }
  return sum / (columns * rows);
}
