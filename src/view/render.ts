/** Draws part of a picture at the screen's size. Its cost follows the screen, not the picture. */
import { applyStrength, FULL, isFull, maskRows, type Amounts } from '../denoise/strength.ts';
import { TEXTURE_CELL, TEXTURE_REACH } from '../denoise/texture.ts';
import { GRID, type DisplayTable } from '../image/display.ts';
import {
  clamp,
  colourBands,
  hasAlpha,
  storage,
  type Raster,
  type Rect,
  type Samples,
  type Size,
} from '../image/raster.ts';
import { developed } from '../image/raw/develop.ts';
import { coloursOf, type Scale } from './scales.ts';

export interface Layer {
  raster: Raster;
  /** What strength mixes the raster with. Only a raster that has one may change. */
  original?: Raster;
  table?: DisplayTable | undefined;
  /** For a map: how its values become colours. */
  scale?: Scale;
  /** Picture pixels along a side for each of the raster's. */
  cell?: number;
}

export interface Appearance {
  amounts?: Amounts | undefined;
  /** Lifts the shadows, to judge them. */
  brighten?: boolean | undefined;
  /** Tints what the brush has painted. */
  overlay?: boolean | undefined;
}

export interface Frame extends Size, Appearance {
  /** In the picture's pixels. */
  rect: Rect;
}

/** Points averaged along each side of a screen pixel, when zoomed out. */
const MOST_TAPS = 3;

/** The usual case, which has no need of weights. */
function sampleRgbRow(
  from: Samples,
  rows: Int32Array,
  columns: Int32Array,
  half: number,
  to: Samples,
): void {
  const taps = rows.length;
  const share = 1 / (taps * taps);
  for (let x = 0, i = 0; x < columns.length; x += taps, i += 3) {
    // prettier-ignore
    let red = 0, green = 0, blue = 0;
    for (let v = 0; v < taps; v++) {
      const row = rows[v]!;
      for (let u = x; u < x + taps; u++) {
        const at = row + columns[u]!;
        red += from[at]!;
        green += from[at + 1]!;
        blue += from[at + 2]!;
      }
    }
    to[i] = red * share + half;
    to[i + 1] = green * share + half;
    to[i + 2] = blue * share + half;
  }
}

function sample(raster: Raster, { rect, width, height }: Frame, cell: number): Raster {
  const { data: from, bands } = raster;
  const taps = clamp(Math.ceil(rect.width / width / cell - 0.01), 1, MOST_TAPS);
  const offsets = (
    start: number,
    extent: number,
    count: number,
    length: number,
    step: number,
  ): Int32Array =>
    Int32Array.from(
      { length: count * taps },
      (_, i) =>
        clamp(Math.floor((start + ((i + 0.5) * extent) / (count * taps)) / cell), 0, length - 1) *
        step,
    );
  const columns = offsets(rect.x, rect.width, width, raster.width, bands);
  const rows = offsets(rect.y, rect.height, height, raster.height, raster.width * bands);
  const data = new (from.constructor as new (length: number) => Samples)(width * height * bands);
  const { half } = storage(raster);
  const [alpha, colour] = [hasAlpha(raster), colourBands(raster) === 3];
  for (let y = 0, to = 0; y < height; y++) {
    if (bands === 3) {
      const line = data.subarray(3 * y * width);
      sampleRgbRow(from, rows.subarray(y * taps, (y + 1) * taps), columns, half, line);
      continue;
    }
    for (let x = 0; x < width; x++) {
      // prettier-ignore
      let red = 0, green = 0, blue = 0, total = 0;
      for (let v = y * taps; v < (y + 1) * taps; v++) {
        for (let u = x * taps; u < (x + 1) * taps; u++) {
          const at = rows[v]! + columns[u]!;
          // Weighted by alpha, so that hidden colour makes no fringe.
          const weight = alpha ? from[at + bands - 1]! : 1;
          total += weight;
          red += weight * from[at]!;
          if (!colour) continue;
          green += weight * from[at + 1]!;
          blue += weight * from[at + 2]!;
        }
      }
      const share = total && 1 / total;
      data[to++] = red * share + half;
      if (colour) {
        data[to++] = green * share + half;
        data[to++] = blue * share + half;
      }
      if (alpha) data[to++] = total / (taps * taps) + half;
    }
  }
  return { ...raster, width, height, data };
}

const lastSamples = new WeakMap<Raster, { key: string; small: Raster }>();

/** For pixels that never change. An original shows in both panes, and under every strength. */
function sampleOnce(raster: Raster, frame: Frame, cell: number): Raster {
  const key = JSON.stringify([frame.rect, frame.width, frame.height, cell]);
  if (lastSamples.get(raster)?.key !== key)
    lastSamples.set(raster, { key, small: sample(raster, frame, cell) });
  return lastSamples.get(raster)!.small;
}

/** From 100% on it is exactly what is saved. Below, Detail is judged on the smaller picture. */
function mixed(original: Raster, denoised: Raster, frame: Frame, amounts: Amounts): Raster {
  const mix = (view: Frame): Raster =>
    applyStrength(sampleOnce(original, view, 1), sample(denoised, view, 1), amounts, {
      picture: original,
      rect: view.rect,
    });
  const { rect } = frame;
  if (amounts.detail === 0 || frame.width < rect.width) return mix(frame);
  const before = (start: number): number =>
    Math.max(0, start - (start % TEXTURE_CELL) - TEXTURE_REACH);
  const after = (end: number, length: number): number =>
    Math.min(length, end + TEXTURE_CELL + TEXTURE_REACH);
  const [x, y] = [before(rect.x), before(rect.y)];
  const width = after(rect.x + rect.width, original.width) - x;
  const height = after(rect.y + rect.height, original.height) - y;
  const wider = mix({ rect: { x, y, width, height }, width, height });
  return sample(wider, { ...frame, rect: { ...rect, x: rect.x - x, y: rect.y - y } }, 1);
}

/** Trilinear look-up of one colour, written to `rgba` at `to`. */
function lookUp(
  table: Uint16Array,
  red: number,
  green: number,
  blue: number,
  rgba: Uint8ClampedArray,
  to: number,
): void {
  const r = Math.sqrt(clamp(red, 0, 0.999999)) * (GRID - 1);
  const g = Math.sqrt(clamp(green, 0, 0.999999)) * (GRID - 1);
  const b = Math.sqrt(clamp(blue, 0, 0.999999)) * (GRID - 1);
  const [rowStep, planeStep] = [3 * GRID, 3 * GRID * GRID];
  const corner = (r | 0) * planeStep + (g | 0) * rowStep + (b | 0) * 3;
  const [fr, fg, fb] = [r - (r | 0), g - (g | 0), b - (b | 0)];
  for (let c = 0; c < 3; c++) {
    let value = 0;
    for (let side = 0; side < 2; side++) {
      const at = corner + c + side * planeStep;
      const near = table[at]! + fb * (table[at + 3]! - table[at]!);
      const far = table[at + rowStep]! + fb * (table[at + rowStep + 3]! - table[at + rowStep]!);
      value += (side ? fr : 1 - fr) * (near + fg * (far - near));
    }
    rgba[to + c] = value / 257;
  }
}

function colourise({ data }: Raster, scale: Scale, rgba: Uint8ClampedArray): void {
  const colours = coloursOf(scale.palette);
  for (let i = 0; i < data.length; i++) {
    const at =
      3 *
      Math.round(
        255 * clamp((data[i]! * scale.factor - scale.low) / (scale.high - scale.low), 0, 1),
      );
    for (let c = 0; c < 3; c++) rgba[4 * i + c] = colours[at + c]!;
  }
}

function brightened(raster: Raster): Raster {
  const { bands, white } = raster;
  const data = Float32Array.from(raster.data);
  for (let i = 0; i < data.length; i += bands)
    for (let c = colourBands(raster); c--;)
      data[i + c] = white * Math.sqrt(Math.max(0, data[i + c]!) / white);
  return { ...raster, data };
}

const [LOWERED, RAISED] = [
  [255, 60, 40],
  [30, 150, 255],
];
const TINT = 0.45;

function tint(rgba: Uint8ClampedArray, frame: Frame, picture: Size): void {
  const rows = maskRows(frame.amounts?.strokes ?? [], frame, { picture, rect: frame.rect });
  for (let y = 0, at = 0; y < frame.height; y++) {
    const [kept, added] = [rows[0](y), rows[1](y)];
    for (let x = 0; x < frame.width; x++, at += 4) {
      const [up, down] = [TINT * added[x]!, TINT * (1 - kept[x]! - added[x]!)];
      for (let c = 0; c < 3; c++)
        rgba[at + c] = rgba[at + c]! * (1 - up - down) + up * RAISED[c]! + down * LOWERED[c]!;
    }
  }
}

/** RGBA, in the table's colour space or else in sRGB. */
export function render(layer: Layer, frame: Frame): Uint8ClampedArray<ArrayBuffer> {
  const { original, table, scale, cell = 1 } = layer;
  const { amounts = FULL } = frame;
  const small =
    original && !isFull(amounts)
      ? mixed(original, layer.raster, frame, amounts)
      : (original ? sample : sampleOnce)(layer.raster, frame, cell);
  const rgba = new Uint8ClampedArray(4 * frame.width * frame.height).fill(255);
  if (scale) {
    colourise(small, scale, rgba);
    return rgba;
  }
  const shown = developed(small);
  paint(frame.brighten ? brightened(shown) : shown, table, rgba);
  if (frame.overlay) tint(rgba, frame, layer.raster);
  return rgba;
}

function paint(raster: Raster, table: DisplayTable | undefined, rgba: Uint8ClampedArray): void {
  const { data, bands, white } = raster;
  const step = colourBands(raster) === 3 ? 1 : 0;
  const alpha = hasAlpha(raster);
  const toBytes = 255 / white;
  for (let from = 0, to = 0; to < rgba.length; from += bands, to += 4) {
    if (table) {
      lookUp(
        table.colours,
        data[from]! / white,
        data[from + step]! / white,
        data[from + 2 * step]! / white,
        rgba,
        to,
      );
    } else {
      rgba[to] = data[from]! * toBytes;
      rgba[to + 1] = data[from + step]! * toBytes;
      rgba[to + 2] = data[from + 2 * step]! * toBytes;
    }
    if (alpha) rgba[to + 3] = data[from + bands - 1]! * toBytes;
  }
}
