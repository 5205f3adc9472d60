/** A simulated camera that photographs a picture, and writes a DNG. */
import { concat } from '../../src/image/bytes.ts';
import { srgbCurve } from '../../src/image/metadata/icc.ts';
import {
  longField,
  numberField,
  rationalField,
  signedField,
  TAG,
  textField,
  writeTiff,
  type Directory,
  type Field,
} from '../../src/image/metadata/ifd.ts';
import { clamp, type Raster } from '../../src/image/raster.ts';
import { Random } from '../../src/noise/random.ts';

export const PATTERNS = {
  rggb: '01 12',
  grbg: '10 21',
  gbrg: '12 01',
  bggr: '21 10',
  xtrans: '110112 112110 201021 112110 110112 021201',
  /** All three colours at every site. */
  linear: '',
};

export interface Shot {
  pattern?: keyof typeof PATTERNS;
  /** Electrons at saturation. Without it there is no noise. */
  well?: number;
  orientation?: number;
  /** For each site of 2 × 2. */
  blacks?: number[];
  exposure?: number;
  /** The share of the light that the lens lets through, at a place from 0 to 1 each way. */
  lens?: (x: number, y: number) => number;
  fields?: [number, Field][];
  children?: [number, Directory][];
}

const WHITE = 16383;
const READ_ELECTRONS = 2.5;
const NEUTRAL = [0.5, 1, 0.65];
const FROM_SRGB = [
  [0.68, 0.27, 0.05],
  [0.1, 0.74, 0.16],
  [0.02, 0.24, 0.74],
];
const XYZ_TO_SRGB = [
  [3.2406, -1.5372, -0.4986],
  [-0.9689, 1.8758, 0.0415],
  [0.0557, -0.204, 1.057],
];
const bytes = (...values: number[]): Field => ({ type: 1, value: Uint8Array.from(values) });

export function shoot(picture: Raster, shot: Shot = {}): Uint8Array {
  const { pattern = 'rggb', well, blacks = [1024, 1024, 1024, 1024], exposure = 0.6 } = shot;
  const { width, height, data, white } = picture;
  const sites = PATTERNS[pattern].split(' ').map((row) => row.split('').map(Number));
  const linear = pattern === 'linear';
  const bands = linear ? 3 : 1;
  const samples = new Uint16Array(width * height * bands);
  const curve = new Float32Array(white + 1).map((_, value) => srgbCurve(value / white));
  const [random, range] = [new Random(3), WHITE - Math.min(...blacks)];
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const lit = exposure * (shot.lens?.((x + 0.5) / width, (y + 0.5) / height) ?? 1);
      for (let band = 0; band < bands; band++) {
        const c = linear ? band : sites[y % sites.length]![x % sites.length]!;
        let light = 0;
        for (let i = 0; i < 3; i++)
          light += FROM_SRGB[c]![i]! * curve[data[3 * (y * width + x) + i]!]! * lit * NEUTRAL[c]!;
        if (well) light += (random.normal() * Math.sqrt(light * well + READ_ELECTRONS ** 2)) / well;
        samples[to++] = clamp(blacks[(y % 2) * 2 + (x % 2)]! + light * range, 0, WHITE) + 0.5;
      }
    }
  }
  const matrix = FROM_SRGB.flatMap((row, c) =>
    [0, 1, 2].map((j) => row.reduce((sum, w, i) => sum + w * XYZ_TO_SRGB[i]![j]! * NEUTRAL[c]!, 0)),
  );
  const layout: [number, Field][] = linear
    ? [[50714, numberField(...NEUTRAL.map(() => blacks[0]!))]]
    : [
        [33421, numberField(sites.length, sites.length)],
        [33422, bytes(...sites.flat())],
        [50713, numberField(2, 2)],
        [50714, numberField(...blacks)],
      ];
  const each = (value: number): Field => numberField(...Array<number>(bands).fill(value));
  const fields = new Map([
    [TAG.subfileType, longField(0)],
    [TAG.width, longField(width)],
    [TAG.height, longField(height)],
    [TAG.bitsPerSample, each(16)],
    [TAG.compression, numberField(1)],
    [TAG.photometric, numberField(linear ? 34892 : 32803)],
    [TAG.make, textField('Simulated')],
    [TAG.model, textField('Sensor')],
    [TAG.stripOffsets, longField(8)],
    [TAG.orientation, numberField(shot.orientation ?? 1)],
    [TAG.samplesPerPixel, numberField(bands)],
    [TAG.rowsPerStrip, longField(height)],
    [TAG.stripLengths, longField(samples.byteLength)],
    [TAG.dngVersion, bytes(1, 4, 0, 0)],
    [50708, textField('Simulated Sensor')],
    [50717, each(WHITE)],
    [50721, signedField(...matrix)],
    [50728, rationalField(...NEUTRAL)],
    [50778, numberField(21)],
    ...layout,
    ...(shot.fields ?? []),
  ]);
  const body = { offset: 8, value: new Uint8Array(samples.buffer) };
  return writeTiff({ fields, children: new Map(shot.children) }, true, body);
}

function bigEndian(kind: 'Uint32' | 'Float32' | 'Float64', values: number[]): Uint8Array {
  const size = kind === 'Float64' ? 8 : 4;
  const view = new DataView(new ArrayBuffer(size * values.length));
  values.forEach((value, i) => view[`set${kind}`](size * i, value));
  return new Uint8Array(view.buffer);
}

export const opcodeList = (id: number, ...bodies: Uint8Array[]): Field => ({
  type: 7,
  value: concat(
    bigEndian('Uint32', [bodies.length]),
    ...bodies.flatMap((body) => [bigEndian('Uint32', [id, 0x01030000, 1, body.length]), body]),
  ),
});

/** Four maps, as Android writes them, that undo a lens. */
export function gainMaps({ width, height }: Raster, lens: NonNullable<Shot['lens']>): Field {
  const [down, across] = [13, 17];
  const gains = Array.from(
    { length: down * across },
    (_, i) => 1 / lens((i % across) / (across - 1), Math.floor(i / across) / (down - 1)),
  );
  const maps = [0, 1, 2, 3].map((site) =>
    concat(
      bigEndian('Uint32', [site >> 1, site % 2, height, width, 0, 1, 2, 2, down, across]),
      bigEndian('Float64', [1 / (down - 1), 1 / (across - 1), 0, 0]),
      bigEndian('Uint32', [1]),
      bigEndian('Float32', gains),
    ),
  );
  return opcodeList(9, ...maps);
}
