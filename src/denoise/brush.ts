/** Strokes that paint the strength up or down, and the mask that they make. */
import {
  clamp,
  floatRaster,
  smoothstep,
  type FloatRaster,
  type Point,
  type Size,
} from '../image/raster.ts';

/** In the picture's pixels. */
export interface Stroke {
  points: Point[];
  radius: number;
  /** The share of the radius over which it fades, from 0 to 1. */
  softness: number;
  /** Towards full strength, or else towards none. */
  up: boolean;
}

/** At each cell, the strength is `kept` times the picture's own, plus `added`. */
export interface Mask {
  cell: number;
  kept: FloatRaster;
  added: FloatRaster;
}

const MOST_CELLS = 1024;

function blank({ width, height }: Size): Mask {
  const cell = Math.ceil(Math.max(width, height) / MOST_CELLS);
  const size = { width: Math.ceil(width / cell), height: Math.ceil(height / cell) };
  const [kept, added] = [floatRaster(size, 1), floatRaster(size, 1)];
  kept.data.fill(1);
  return { cell, kept, added };
}

/** How much of each cell the stroke covers. Going over a place twice adds nothing. */
function coverOf({ points, radius, softness }: Stroke, { cell, kept }: Mask): Float32Array {
  const { width, height } = kept;
  const cover = new Float32Array(width * height);
  const reach = Math.max(1, radius / cell);
  const fade = Math.max(1, reach * softness);
  const centres = points.map(({ x, y }) => ({ x: x / cell - 0.5, y: y / cell - 0.5 }));
  for (const [i, to] of centres.entries()) {
    const from = centres[i - 1] ?? to;
    const [across, down] = [to.x - from.x, to.y - from.y];
    const length = across ** 2 + down ** 2 || 1;
    const span = (key: 'x' | 'y', most: number): [number, number] => [
      Math.max(0, Math.ceil(Math.min(from[key], to[key]) - reach)),
      Math.min(most - 1, Math.max(from[key], to[key]) + reach),
    ];
    const [[left, right], [top, bottom]] = [span('x', width), span('y', height)];
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const along = clamp(((x - from.x) * across + (y - from.y) * down) / length, 0, 1);
        const [u, v] = [x - from.x - along * across, y - from.y - along * down];
        const depth = clamp((reach - Math.sqrt(u * u + v * v)) / fade, 0, 1);
        cover[y * width + x] = Math.max(cover[y * width + x]!, smoothstep(depth));
      }
    }
  }
  return cover;
}

function painted(mask: Mask, stroke: Stroke): Mask {
  const cover = coverOf(stroke, mask);
  const [kept, added] = [mask.kept.data.slice(), mask.added.data.slice()];
  const target = Number(stroke.up);
  for (let i = 0; i < cover.length; i++) {
    kept[i]! *= 1 - cover[i]!;
    added[i]! += (target - added[i]!) * cover[i]!;
  }
  return { ...mask, kept: { ...mask.kept, data: kept }, added: { ...mask.added, data: added } };
}

/** The last masks made. While a stroke is drawn, only that one is painted anew. */
const recent = new Map<string, Mask>();
const MOST_RECENT = 4;

export function maskOf(picture: Size, strokes: Stroke[]): Mask {
  if (strokes.length === 0) return blank(picture);
  const key = JSON.stringify([picture.width, picture.height, strokes]);
  const mask = recent.get(key) ?? painted(maskOf(picture, strokes.slice(0, -1)), strokes.at(-1)!);
  recent.delete(key);
  recent.set(key, mask);
  if (recent.size > MOST_RECENT) recent.delete(recent.keys().next().value!);
  return mask;
}
