/** Keeps the colour under fully transparent pixels from leaking into visible ones. */
import { copyOf, hasAlpha, type Raster } from '../image/raster.ts';

const FAR = 255;

/** Gives each hidden pixel near a visible one the colour of the nearest, and the rest grey. */
export function withHiddenFilled(raster: Raster): Raster {
  if (!hasAlpha(raster)) return raster;
  const { width, bands, white } = raster;
  const distances = new Uint8Array(width * raster.height);
  for (let i = 0; i < distances.length; i++) {
    if (raster.data[(i + 1) * bands - 1] === 0) distances[i] = FAR;
  }
  if (!distances.includes(FAR)) return raster;

  const filled = copyOf(raster);
  const { data } = filled;
  const take = (to: number, from: number): void => {
    if (distances[from]! + 1 >= distances[to]!) return;
    distances[to] = distances[from]! + 1;
    for (let c = 0; c < bands - 1; c++) data[to * bands + c] = data[from * bands + c]!;
  };
  for (let i = 0; i < distances.length; i++) {
    if (distances[i] === 0) continue;
    for (let c = 0; c < bands - 1; c++) data[i * bands + c] = white / 2;
    if (i % width > 0) take(i, i - 1);
    if (i >= width) take(i, i - width);
  }
  for (let i = distances.length - 1; i >= 0; i--) {
    if (distances[i] === 0) continue;
    if (i % width < width - 1) take(i, i + 1);
    if (i + width < distances.length) take(i, i + width);
  }
  return filled;
}
