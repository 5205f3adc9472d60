/**
 * Fills in a Bayer mosaic with the linear filter of Malvar, He and Cutler (2004). It keeps every
 * measured value, so the RAW model still sees the mosaic, and has learned to correct the rest.
 */
import { clamp, type Point, type Raster } from '../raster.ts';
import type { Camera } from './libraw.ts';
import { emptyLight, PEDESTAL, spansOf, stepsOf } from './light.ts';
import { PERIOD, type Sensor } from './sensor.ts';

/** Brightens one row of a sensor's values, in place. */
export type Shading = (row: Float32Array, y: number) => void;

const REACH = 2;
/** LibRaw's `filters` for one 2 × 2 pattern, with red at each of its four places in turn. */
const PATTERNS = [0x94, 0x61, 0x49, 0x16];

/** Where the first red site is, if the sensor is Bayer's. */
export function firstRed({ filters, colors }: Camera): Point | undefined {
  // The second green is numbered 3.
  const merged = (filters & ~((filters & 0x55555555) << 1)) >>> 0;
  const place = PATTERNS.findIndex((pattern) => merged === pattern * 0x01010101);
  return colors === 3 && place >= 0 ? { x: place % 2, y: place >> 1 } : undefined;
}

/** Gives white-balanced rows above the pedestal, mirrored by `REACH` past every edge. */
function balancedRows(
  { width, height, row, blacks, range }: Sensor,
  red: Point,
  spans: number[],
  shade: Shading,
): (y: number) => Float32Array {
  const ring = Array.from({ length: 2 * REACH + 2 }, () => new Float32Array(width + 2 * REACH));
  return (wanted) => {
    const y = height - 1 - Math.abs(height - 1 - Math.abs(wanted));
    const padded = ring[(wanted + REACH) % ring.length]!;
    const [values, line] = [row(y), padded.subarray(REACH, REACH + width)];
    for (let site = 0; site < PERIOD; site++) {
      const black = blacks[(y % PERIOD) * PERIOD + site]!;
      for (let x = site; x < width; x += PERIOD) {
        let value = values[x]!;
        if (value === 0) {
          // Some cameras mark a dead site so.
          const beside = Math.min(values[x - 2] ?? 0, values[x + 2] ?? 0);
          if (black > 0 && beside > 2 * black) value = beside;
        }
        line[x] = (value - black) / range;
      }
    }
    shade(line, y);
    for (let side = 0; side < 2; side++) {
      const span = spans[(side ^ red.x) + ((y & 1) ^ red.y)]!;
      for (let x = side; x < width; x += 2) line[x] = Math.min(line[x]!, 1) * span;
    }
    for (let i = 1; i <= REACH; i++) {
      padded[REACH - i] = line[i]!;
      padded[REACH + width - 1 + i] = line[width - 1 - i]!;
    }
    return padded;
  };
}

export function demosaic(
  sensor: Sensor,
  red: Point,
  gains: number[],
  flip: number,
  shade: Shading,
): Raster {
  const { width, height } = sensor;
  const light = emptyLight(sensor, flip, 3);
  const { data } = light;
  const { start, across, down } = stepsOf(sensor, flip, 3);
  const spans = spansOf(gains);
  const rowAt = balancedRows(sensor, red, spans, shade);
  const put = (at: number, value: number, span: number): void =>
    void (data[at] = clamp(value, -PEDESTAL, span) + PEDESTAL + 0.5);

  function fillRow(y: number, rows: Float32Array[]): void {
    const [a, b, c, d, e] = [rows[0]!, rows[1]!, rows[2]!, rows[3]!, rows[4]!];
    // Red or blue: the one that this row measures, and the other.
    const own = 2 * ((y & 1) ^ red.y);
    const other = 2 - own;
    const [ownSpan, greenSpan, otherSpan] = [spans[own]!, spans[1]!, spans[other]!];
    const coloured = red.x ^ (own >> 1);
    for (let x = REACH, at = start + y * down; x < width + REACH; x++, at += across) {
      const centre = c[x]!;
      const level = c[x - 1]! + c[x + 1]!;
      const upright = b[x]! + d[x]!;
      const farLevel = c[x - 2]! + c[x + 2]!;
      const farUpright = a[x]! + e[x]!;
      const corners = b[x - 1]! + b[x + 1]! + d[x - 1]! + d[x + 1]!;
      if ((x & 1) === coloured) {
        const far = farLevel + farUpright;
        put(at + own, centre, ownSpan);
        put(at + 1, (4 * centre + 2 * (level + upright) - far) / 8, greenSpan);
        put(at + other, (6 * centre + 2 * corners - 1.5 * far) / 8, otherSpan);
      } else {
        const shared = 5 * centre - corners;
        put(at + own, (shared + 4 * level - farLevel + farUpright / 2) / 8, ownSpan);
        put(at + 1, centre, greenSpan);
        put(at + other, (shared + 4 * upright - farUpright + farLevel / 2) / 8, otherSpan);
      }
    }
  }

  const rows = [-2, -1, 0, 1].map(rowAt);
  for (let y = 0; y < height; y++, rows.shift()) {
    rows.push(rowAt(y + REACH));
    fillRow(y, rows);
  }
  const first = (start + red.x * across + red.y * down) / 3;
  const mosaic = { x: (first % light.width) % 2, y: Math.floor(first / light.width) % 2 };
  return { ...light, mosaic };
}
