/** A sensor's own values, and the levels of black and white among them. */
import type { Size } from '../raster.ts';
import type { Camera, LibRaw } from './libraw.ts';

/** Both Bayer's and X-Trans's patterns repeat within this many sites. */
export const PERIOD = 6;

export interface Sensor extends Size {
  row(y: number): Uint16Array;
  /** For each site of `PERIOD` × `PERIOD`. */
  blacks: number[];
  /** From black to white. */
  range: number;
}

/** A multiple of every pattern's period. */
const STEP = 48;
const BINS = 256;

/**
 * Some cameras saturate below the white that LibRaw lists, which would turn highlights pink. Their
 * values then pile up in one place, with none but hot pixels above it.
 */
export function trueRange({ width, height, row, blacks, range }: Sensor): number {
  const counts = new Uint32Array(BINS + 2);
  const [black, scale] = [Math.max(...blacks), BINS / range];
  for (let y = 0; y < height; y += 3) {
    const values = row(y);
    for (let x = 0; x < width; x++)
      counts[Math.min(BINS, Math.max(0, values[x]! - black) * scale) | 0]!++;
  }
  const few = (width * height) / 3 / 1e5;
  const top = counts.findLastIndex((count) => count > few);
  const pile = counts[top - 1]! > counts[top]! ? top - 1 : top;
  const isPile = pile > 0.6 * BINS && counts[pile]! > 8 * Math.max(few, counts[pile - 2]!);
  return isPile ? pile / scale : range;
}

/**
 * The library doesn't report each site's black level, so it is found from what it takes off a
 * small square. Nothing is returned where it does more to the values than that.
 */
export function readSensor(library: LibRaw, camera: Camera): Sensor | undefined {
  const { width, height } = camera;
  const side = 2 * STEP;
  const hasSites = camera.filters !== 0 || camera.colors === 1;
  if (!hasSites || camera.pixel_aspect !== 1 || Math.min(width, height) < side) return undefined;
  const middle = (length: number): number => STEP * Math.floor((length - side) / 2 / STEP);
  const [left, top] = [middle(width), middle(height)];
  const square = library.process({
    cropbox: [left, top, side, side],
    noInterpolation: true,
    noAutoScale: true,
    adjustMaximumThr: 0,
  });
  const raw = library.sensor();
  if (!raw || square.width !== side || square.height !== side) return undefined;
  const row = (y: number): Uint16Array => {
    const start = (camera.top_margin + y) * raw.stride + camera.left_margin;
    return raw.data.subarray(start, start + width);
  };
  const sites = Array.from({ length: side * side }, (_, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    const colours = square.data.subarray(i * square.colors, (i + 1) * square.colors);
    const site = (y % PERIOD) * PERIOD + (x % PERIOD);
    return { site, before: row(top + y)[left + x]!, after: Math.max(...colours) };
  }).filter(({ before }) => before > 0);
  const blacks = Array.from({ length: PERIOD ** 2 }, () => 0);
  for (const { site, before, after } of sites)
    blacks[site] = Math.max(blacks[site]!, before - after);
  if (sites.some(({ site, before, after }) => after !== Math.max(0, before - blacks[site]!)))
    return undefined;
  const sensor = { width, height, row, blacks, range: raw.range };
  return camera.dng_version ? sensor : { ...sensor, range: trueRange(sensor) };
}
