/**
 * Makes ICC profiles for files that describe their colour by numbers (PNG's chunks, HEIF's and
 * AVIF's code points), so that the rest of the program knows only profiles.
 */
import { bigEndian16, bigEndian32, concat, utf8, type Bytes } from '../bytes.ts';

/** The chromaticities x, y of white, red, green and blue. */
export type Primaries = [number, number, number, number, number, number, number, number];
/** From a sample in 0..1 to linear light. */
type Curve = (value: number) => number;
type Vector = number[];

export const SRGB_PRIMARIES: Primaries = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
export const srgbCurve: Curve = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
export const srgbSample = (light: number): number =>
  light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;

/** By ITU-T H.273's code points. Browsers show the others as sRGB, and so do we. */
const PRIMARIES: Record<number, Primaries> = {
  9: [0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046],
  11: [0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06],
  12: [0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06],
};
const CURVES: Record<number, Curve> = {
  4: (v) => v ** 2.2,
  5: (v) => v ** 2.8,
  8: (v) => v,
  // PQ and HLG, scaled so that HDR's reference white is white.
  16: (v) => {
    const p = v ** (1 / 78.84375);
    return (
      (Math.max(p - 0.8359375, 0) / (18.8515625 - 18.6875 * p)) ** (16384 / 2610) * (1e4 / 203)
    );
  },
  18: (v) => (v <= 0.5 ? 4 * v * v : Math.exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 3.18,
};

/** The code points of PQ or HLG, by which an HDR screen shows highlights brighter than white. */
export interface HdrTag {
  primaries: number;
  transfer: number;
}
export const hdrTag = (primaries: number, transfer: number): HdrTag | undefined =>
  transfer === 16 || transfer === 18 ? { primaries, transfer } : undefined;

const D50 = [0.9642, 1, 0.8249];
/** By columns, like every matrix here. */
const BRADFORD = [
  [0.8951, -0.7502, 0.0389],
  [0.2664, 1.7135, -0.0685],
  [-0.1614, 0.0367, 1.0296],
];

const apply = (columns: Vector[], v: Vector): Vector =>
  v.map((_, row) => columns.reduce((sum, column, i) => sum + column[row]! * v[i]!, 0));

export function solve(columns: Vector[], v: Vector): Vector {
  const determinant = ([a, b, c]: Vector[]): number =>
    a!.reduce((sum, x, i) => {
      const [j, k] = [(i + 1) % 3, (i + 2) % 3];
      return sum + x * (b![j]! * c![k]! - b![k]! * c![j]!);
    }, 0);
  return v.map((_, i) => determinant(columns.with(i, v)) / determinant(columns));
}

/** Red, green and blue in XYZ, adapted to D50. */
function colorants(primaries: Primaries): Vector[] {
  const [white, ...colours] = [0, 2, 4, 6].map((i) => {
    const [x, y] = [primaries[i]!, primaries[i + 1]!];
    return [x / y, 1, (1 - x - y) / y];
  }) as [Vector, ...Vector[]];
  const amounts = solve(colours, white);
  const [from, to] = [apply(BRADFORD, white), apply(BRADFORD, D50)];
  return colours.map((colour, i) =>
    solve(
      BRADFORD,
      apply(BRADFORD, colour).map((cone, k) => (cone * amounts[i]! * to[k]!) / from[k]!),
    ),
  );
}

const fixed = (v: Vector): number[] => v.flatMap((x) => bigEndian32(Math.round(x * 65536)));
const typed = (type: string, ...body: ArrayLike<number>[]): Bytes =>
  concat(utf8(`${type}\0\0\0\0`), ...body);

export function makeProfile(primaries: Primaries, curve: Curve, grey: boolean): Bytes {
  const points = Array.from({ length: 1024 }, (_, i) => Math.min(curve(i / 1023), 1));
  const table = points.flatMap((v) => bigEndian16(Math.round(v * 65535)));
  const trc = typed('curv', bigEndian32(points.length), table);
  const name = utf8('Colour space of the original\0');
  const tags: [string, Bytes][] = [
    ['desc', typed('desc', bigEndian32(name.length), name, new Uint8Array(79))],
    ['cprt', typed('text', utf8('CC0\0'))],
    ['wtpt', typed('XYZ ', fixed(D50))],
  ];
  if (grey) tags.push(['kTRC', trc]);
  else {
    colorants(primaries).forEach((xyz, i) =>
      tags.push([`${'rgb'[i]}XYZ`, typed('XYZ ', fixed(xyz))], [`${'rgb'[i]}TRC`, trc]),
    );
  }
  let size = 132 + 12 * tags.length;
  const index = tags.map(([tag, data]) => {
    size += data.length;
    return concat(utf8(tag), bigEndian32(size - data.length), bigEndian32(data.length));
  });
  const header = new Uint8Array(128);
  header.set(bigEndian32(size));
  header.set([2, 0x10, 0, 0, ...utf8(`mntr${grey ? 'GRAY' : 'RGB '}XYZ `)], 8);
  header.set([...[2000, 1, 1, 0, 0, 0].flatMap(bigEndian16), ...utf8('acsp')], 24);
  header.set(fixed(D50), 68);
  return concat(header, bigEndian32(tags.length), ...index, ...tags.map(([, data]) => data));
}

export function cicpProfile(primaries: number, transfer: number, grey: boolean): Bytes | undefined {
  if (!PRIMARIES[primaries] && !CURVES[transfer]) return undefined;
  return makeProfile(PRIMARIES[primaries] ?? SRGB_PRIMARIES, CURVES[transfer] ?? srgbCurve, grey);
}
