/** Writes a RAW file's light as a linear DNG: demosaiced, but with nothing else decided. */
import { bigEndian32, concat, utf8, type Bytes } from '../bytes.ts';
import { IPTC_TAG, withoutMakerNote, type Exif } from '../metadata/exif.ts';
import { longField, numberField, TAG, writeTiff, type Field } from '../metadata/ifd.ts';
import { xmpWithOrientation } from '../metadata/xmp.ts';
import type { Metadata } from '../picture.ts';
import { clamp, type Raster, type Size } from '../raster.ts';
import { toImage, type VipsModule } from '../vips.ts';
import { developed } from './develop.ts';
import { PEDESTAL, SATURATED, spansOf, stepsOf, turned, WHITE } from './light.ts';
import { DNG, type Negative } from './negative.ts';

const PREVIEW_SIDE = 1600;
/** EXIF's orientation for each of LibRaw's flips. */
const ORIENTATIONS = [1, 2, 4, 3, 5, 8, 6, 7];
const [BYTE, UNDEFINED] = [1, 7];
const [UNCOMPRESSED, JPEG] = [1, 7];
const [GREY, YCBCR, LINEAR_RAW] = [1, 6, 34892];
/** From here on light is stretched, so that what was saturated is still so after denoising. */
const KNEE = 0.9;

/** Fills `into` as the sensor lay, with each band's samples taken through its table. */
function turnBack(
  raster: Raster,
  flip: number,
  tables: Uint16Array[],
  into: Uint16Array | Uint8Array,
): void {
  const { bands, data } = raster;
  const sensor = turned(raster, flip);
  const { start, across, down } = stepsOf(sensor, flip, bands);
  const { width, height } = sensor;
  const [first, second, third] = [tables[0]!, tables[1]!, tables[2]!];
  // In narrow strips, so that a picture on its side is still read from the cache.
  const strip = flip & 4 ? 64 : width;
  for (let left = 0; left < width; left += strip) {
    for (let y = 0; y < height; y++) {
      const end = (y * width + Math.min(width, left + strip)) * bands;
      let from = start + y * down + left * across;
      for (let to = (y * width + left) * bands; to < end; to += bands, from += across) {
        into[to] = first[data[from]!]!;
        if (bands === 1) continue;
        into[to + 1] = second[data[from + 1]!]!;
        into[to + 2] = third[data[from + 2]!]!;
      }
    }
  }
}

const tableOf = (convert: (sample: number) => number): Uint16Array =>
  new Uint16Array(WHITE + 1).map((_, sample) => Math.round(convert(sample)));

/** Takes the white balance off. Black is 0, as darktable ignores any other in a linear DNG. */
const toSensor = (span: number): Uint16Array =>
  tableOf((sample) => {
    const light = (sample - PEDESTAL) / span;
    const stretch = (Math.max(0, light - KNEE) * (1 - SATURATED)) / (SATURATED - KNEE);
    return WHITE * clamp(light + stretch, 0, 1);
  });

function shrunk(raster: Raster, by: number): Raster {
  const { bands, data } = raster;
  const [width, height] = [Math.floor(raster.width / by), Math.floor(raster.height / by)];
  const sums = new Float32Array(width * height * bands);
  for (let y = 0; y < height * by; y++) {
    let [from, to] = [y * raster.width * bands, Math.floor(y / by) * width * bands];
    for (let x = 0; x < width; x++, from += (by - 1) * bands) {
      for (let c = 0; c < bands; c++, from++) {
        let sum = 0;
        for (let i = 0; i < by; i++) sum += data[from + i * bands]!;
        sums[to++]! += sum / (by * by);
      }
    }
  }
  return { ...raster, width, height, data: sums };
}

function previewOf(vips: VipsModule, raster: Raster, flip: number): [Size, Uint8Array] {
  const { width, height, bands } = raster;
  const by = Math.min(Math.ceil(Math.max(width, height) / PREVIEW_SIDE), width, height);
  const small = developed(shrunk(raster, by));
  const [data, table] = [new Uint8Array(small.data.length), tableOf((sample) => sample / 257)];
  turnBack(
    small,
    flip,
    Array.from({ length: bands }, () => table),
    data,
  );
  const size = turned(small, flip);
  const image = toImage(vips, { ...size, bands, white: 255, data });
  return [size, image.jpegsaveBuffer({ Q: 85, subsample_mode: 'off', keep: 'none' })];
}

/** Where Adobe puts a maker note. In its usual place, readers take its levels for this file's. */
function privateData(exif: Exif | undefined): [number, Field][] {
  const note = exif?.children.get(TAG.exif)?.fields.get(TAG.makerNote);
  if (!note?.pinned) return [];
  const body = concat(utf8(exif!.little ? 'II' : 'MM'), bigEndian32(note.offset!), note.value);
  const value = concat(utf8('Adobe\0MakN'), bigEndian32(body.length), body);
  return [[DNG.makerNote, { type: BYTE, value }]];
}

const numbers = (entries: [number, ...number[]][]): [number, Field][] =>
  entries.map(([tag, ...values]) => [tag, numberField(...values)]);

const version = (minor: number): Field => ({ type: BYTE, value: Uint8Array.of(1, minor, 0, 0) });

export function writeDng(vips: VipsModule, raster: Raster, metadata: Metadata): Bytes {
  const { gains, flip, colour, geometry }: Negative = metadata.negative!;
  const { bands } = raster;
  const [previewSize, preview] = previewOf(vips, raster, flip);
  const length = 2 * raster.data.length;
  const layout = ({ width, height }: Size, bits: number): [number, ...number[]][] => [
    [TAG.width, width],
    [TAG.height, height],
    [TAG.bitsPerSample, ...gains.map(() => bits)],
    [TAG.samplesPerPixel, bands],
    [TAG.rowsPerStrip, height],
    [TAG.planes, 1],
  ];
  const pixels = numbers([
    ...layout(turned(raster, flip), 16),
    [TAG.compression, UNCOMPRESSED],
    [TAG.photometric, LINEAR_RAW],
    [DNG.whiteLevel, ...gains.map(() => WHITE)],
  ]);
  const shown = numbers([
    ...layout(previewSize, 8),
    [TAG.compression, JPEG],
    [TAG.photometric, bands === 1 ? GREY : YCBCR],
    [TAG.subsampling, 1, 1],
    [TAG.orientation, ORIENTATIONS[flip]!],
  ]);
  const placed = (kind: number, offset: number, bytes: number): [number, Field][] => [
    [TAG.subfileType, longField(kind)],
    [TAG.stripOffsets, longField(offset)],
    [TAG.stripLengths, longField(bytes)],
  ];

  const { xmp, iptc } = metadata;
  const exif = metadata.exif && withoutMakerNote(metadata.exif);
  const fields = new Map([
    ...(exif?.fields ?? []),
    ...shown,
    ...placed(1, 8 + length, preview.length),
    ...colour,
    ...privateData(metadata.exif),
    [TAG.dngVersion, version(4)],
    [DNG.backwardVersion, version(geometry.some(([tag]) => tag === DNG.opcodes3) ? 3 : 1)],
  ]);
  if (xmp)
    fields.set(TAG.xmp, { type: BYTE, value: utf8(xmpWithOrientation(xmp, ORIENTATIONS[flip]!)) });
  if (iptc?.length) fields.set(IPTC_TAG, { type: UNDEFINED, value: iptc });
  const main = {
    fields: new Map([...pixels, ...placed(0, 8, length), ...geometry]),
    children: new Map(),
  };
  const children = new Map([...(exif?.children ?? []), [TAG.subDirectories, main]]);

  // The directories come after the preview, and the pixels go into the gap before it.
  const file = writeTiff({ fields, children }, true, { offset: 8 + length, value: preview });
  turnBack(raster, flip, spansOf(gains).map(toSensor), new Uint16Array(file.buffer, 8, length / 2));
  return file;
}
