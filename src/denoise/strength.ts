/** Mixes the denoised picture back with the original, with no need to run a network again. */
import { encoder } from '../image/encoding.ts';
import {
  clamp,
  colourBands,
  luma,
  rowsOf,
  smoothstep,
  storage,
  whole,
  type FloatRaster,
  type Raster,
  type Rect,
  type Size,
} from '../image/raster.ts';
import { maskOf, type Stroke } from './brush.ts';
import { TEXTURE_CELL, textureOf } from './texture.ts';

/** The network's result as it is. Each is from 0 to 100. */
export const FULL = {
  /** Scales `luminance` and `colour`. */
  strength: 100,
  luminance: 100,
  colour: 100,
  /** These two scale the strength in dark and in bright areas. */
  shadows: 100,
  highlights: 100,
  /** How much grain is put back where the picture has texture. */
  detail: 0,
};
export type Amount = keyof typeof FULL;
export const AMOUNTS = Object.keys(FULL) as Amount[];
export type Amounts = typeof FULL & { strokes?: Stroke[] | undefined };

export const amountsFrom = (given: { [Name in Amount]?: number | undefined }): Amounts =>
  Object.fromEntries(AMOUNTS.map((name) => [name, given[name] ?? FULL[name]])) as typeof FULL;

/** The part of a picture that a raster shows, at whatever size. */
export interface Place {
  picture: Size;
  rect: Rect;
}

/** The share of the removed grain that a detail of 100 puts back. */
const MOST_DETAIL = 0.7;
/** From mid-grey, the amounts for shadows and highlights take over within this much brightness. */
const TONE_SPAN = 0.35;

export const isFull = (amounts: Amounts): boolean =>
  AMOUNTS.every((name) => amounts[name] === FULL[name]) && !amounts.strokes?.length;

type Rows = (y: number) => Float32Array;

/** Gives the rows of the brush's two planes, for a raster of this size. */
export function maskRows(strokes: Stroke[], size: Size, { picture, rect }: Place): [Rows, Rows] {
  const { cell, kept, added } = maskOf(picture, strokes);
  const [across, down] = [size.width / rect.width, size.height / rect.height];
  const start = { x: rect.x * across, y: rect.y * down };
  const rows = (plane: FloatRaster): Rows =>
    rowsOf(plane, size.width, cell * across, cell * down, start);
  return [rows(kept), rows(added)];
}

/** The strength at each pixel, from 0 to 1. The brush has the last word. */
function strengthRows(original: Raster, denoised: Raster, amounts: Amounts, place: Place): Rows {
  const { width, bands, white, data } = denoised;
  const { strength, shadows, highlights, strokes } = amounts;
  const row = new Float32Array(width);
  const mask = strokes?.length ? maskRows(strokes, denoised, place) : undefined;
  const encode = original.encoding ? encoder(original.encoding) : (v: number): number => v / white;
  const step = colourBands(denoised) >> 1;
  return (y) => {
    row.fill(strength / 100);
    if (shadows < 100 || highlights < 100) {
      for (let x = 0, i = y * width * bands; x < width; x++, i += bands) {
        const tone = encode(luma(data[i]!, data[i + step]!, data[i + 2 * step]!)) - 0.5;
        const depth = Math.min(1, Math.abs(tone) / TONE_SPAN);
        const less = 1 - (tone < 0 ? shadows : highlights) / 100;
        row[x]! *= 1 - less * smoothstep(depth);
      }
    }
    if (mask) {
      const [kept, added] = [mask[0](y), mask[1](y)];
      for (let x = 0; x < width; x++) row[x] = row[x]! * kept[x]! + added[x]!;
    }
    return row;
  };
}

/** Returns `denoised` itself at full strength, and otherwise a new raster. */
export function applyStrength(
  original: Raster,
  denoised: Raster,
  amounts: Amounts,
  place: Place = { picture: original, rect: whole(original) },
): Raster {
  if (isFull(amounts)) return denoised;
  const detail = (MOST_DETAIL * amounts.detail) / 100;
  const [allGrain, allColour] = [amounts.luminance / 100, amounts.colour / 100];
  const { width, height, bands, data: from } = original;
  const to = denoised.data;
  const data = from.slice();
  const { low, high, half } = storage(original);
  const grey = colourBands(original) === 1;
  const none = new Float32Array(width);
  const textureRow =
    detail > 0
      ? rowsOf(textureOf(original, denoised), width, TEXTURE_CELL, TEXTURE_CELL)
      : () => none;
  const strengthRow = strengthRows(original, denoised, amounts, place);
  for (let y = 0, i = 0; y < height; y++) {
    const [texture, strength] = [textureRow(y), strengthRow(y)];
    for (let x = 0; x < width; x++, i += bands) {
      const grain = strength[x]! * allGrain * (1 - detail * texture[x]!);
      const red = to[i]! - from[i]!;
      if (grey) {
        data[i] = from[i]! + grain * red + half;
        continue;
      }
      const colour = strength[x]! * allColour;
      const green = to[i + 1]! - from[i + 1]!;
      const blue = to[i + 2]! - from[i + 2]!;
      const shared = (grain - colour) * luma(red, green, blue);
      data[i] = clamp(from[i]! + shared + colour * red, low, high) + half;
      data[i + 1] = clamp(from[i + 1]! + shared + colour * green, low, high) + half;
      data[i + 2] = clamp(from[i + 2]! + shared + colour * blue, low, high) + half;
    }
  }
  return { ...original, data };
}
