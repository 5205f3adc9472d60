/** Areas of one colour hold no noise, but a network's zero padding would mark them at the edges. */
import type { Tile } from './runner.ts';

/** Every graph's tiles start on multiples of this, so neighbouring tiles agree. */
const CELL = 8;
/** Reaches into the neighbours, so that one flat block of a JPEG is still smoothed. */
const MARGIN = 4;

/** Whether the cell that starts at (x, y), and its margin, are one colour. */
export function isFlat(
  { width, height, data }: Tile,
  channels: number,
  x: number,
  y: number,
): boolean {
  // Noise shows in the first two pixels.
  if (x + 1 < width && data[y * width + x] !== data[y * width + x + 1]) return false;
  const [left, right] = [Math.max(0, x - MARGIN), Math.min(width, x + CELL + MARGIN)];
  const [top, bottom] = [Math.max(0, y - MARGIN), Math.min(height, y + CELL + MARGIN)];
  for (let channel = 0; channel < channels; channel++) {
    const value = data[(channel * height + y) * width + x];
    for (let row = top; row < bottom; row++) {
      const start = (channel * height + row) * width;
      for (let i = start + left; i < start + right; i++) if (data[i] !== value) return false;
    }
  }
  return true;
}

/** Puts the input back into `planes`, the tile's denoised channels, wherever it is flat. */
export function keepFlat(input: Tile, planes: Float32Array[]): void {
  const { width, height, data } = input;
  for (let y = 0; y < height; y += CELL) {
    for (let x = 0; x < width; x += CELL) {
      if (!isFlat(input, planes.length, x, y)) continue;
      for (const [channel, plane] of planes.entries()) {
        const value = data[(channel * height + y) * width + x]!;
        for (let row = y; row < y + CELL; row++)
          plane.fill(value, row * width + x, row * width + x + CELL);
      }
    }
  }
}
