/** Where a denoised picture has texture, such as fur or cloth, and not just sky, skin or an edge. */
import { clamp, colourBands, floatRaster, type FloatRaster, type Raster } from '../image/raster.ts';

export const TEXTURE_CELL = 4;
/** What is left of fine detail, against what was removed, where texture starts and is full. */
const [FAINT, CLEAR] = [0.1, 0.28];

/** Each cell's texture. Roots are averaged, so that many small changes outweigh one large one. */
function cellsOf(original: Raster, denoised: Raster): FloatRaster {
  const { width, height, bands, white, data } = denoised;
  const [across, down] = [Math.ceil(width / TEXTURE_CELL), Math.ceil(height / TEXTURE_CELL)];
  const cells = floatRaster({ width: across, height: down }, 1);
  const removed = new Float32Array(cells.data.length);
  const green = colourBands(denoised) >> 1;
  const [right, below] = [2 * bands, 2 * width * bands];
  for (let y = 2; y < height - 2; y++) {
    const row = Math.floor(y / TEXTURE_CELL) * across;
    // Every other pixel, as on a chessboard.
    for (let x = 2 + (y % 2); x < width - 2; x += 2) {
      const at = (y * width + x) * bands + green;
      const twice = 2 * data[at]!;
      const bend =
        Math.abs(data[at - right]! + data[at + right]! - twice) +
        Math.abs(data[at - below]! + data[at + below]! - twice);
      const cell = row + Math.floor(x / TEXTURE_CELL);
      // Rounding to 8 bits bends even a clear sky.
      cells.data[cell]! += Math.sqrt(Math.max(0, bend / 4 - white / 512));
      removed[cell]! += Math.sqrt(Math.abs(original.data[at]! - data[at]!));
    }
  }
  cells.data = cells.data.map((kept, i) =>
    clamp(((kept / (removed[i]! || Infinity)) ** 2 - FAINT) / (CLEAR - FAINT), 0, 1),
  );
  return cells;
}

/** From 0 to 1 for each cell. It depends on pixels up to `TEXTURE_REACH` away. */
export function textureOf(original: Raster, denoised: Raster): FloatRaster {
  const cells = cellsOf(original, denoised);
  const { width, height, data } = cells;
  const at = (x: number, y: number): number =>
    data[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)]!;
  const texture = floatRaster(cells, 1);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      // An edge has something plain on one side of it, and gets no rim of grain.
      const sides = Math.min(
        at(x - 2, y - 1) + at(x - 2, y) + at(x - 2, y + 1),
        at(x + 2, y - 1) + at(x + 2, y) + at(x + 2, y + 1),
        at(x - 1, y - 2) + at(x, y - 2) + at(x + 1, y - 2),
        at(x - 1, y + 2) + at(x, y + 2) + at(x + 1, y + 2),
      );
      texture.data[i++] = sides / 3;
    }
  }
  return texture;
}

export const TEXTURE_REACH = 4 * TEXTURE_CELL;
