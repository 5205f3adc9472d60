/** BMP, which libvips can't read. npm's decoders round bit fields down and pass truncated files. */
import { DegrainError } from '../errors.ts';
import { viewOf } from './bytes.ts';
import { checkPictureSize } from './formats.ts';
import { isGrey, type Raster } from './raster.ts';

const [PLAIN, RLE8, RLE4, FIELDS, ALPHA_FIELDS] = [0, 1, 2, 3, 6];
/** The depths that each kind of compression is defined for. OS/2 has others under 3 and 4. */
const DEPTHS: Record<number, number[]> = {
  [PLAIN]: [1, 2, 4, 8, 16, 24, 32],
  [RLE8]: [8],
  [RLE4]: [4],
  [FIELDS]: [16, 32],
  [ALPHA_FIELDS]: [16, 32],
};
const TRUNCATED = 'its pixels end early';

interface Header {
  size: number;
  width: number;
  /** Negative where the top row comes first. */
  height: number;
  depth: number;
  compression: number;
}

function readHeader(view: DataView): Header {
  const size = view.getUint32(14, true);
  const short = (at: number): number => view.getUint16(at, true);
  if (size === 12)
    return { size, width: short(18), height: short(20), depth: short(24), compression: PLAIN };
  const [width, height] = [view.getInt32(18, true), view.getInt32(22, true)];
  return { size, width, height, depth: short(28), compression: size > 16 ? short(30) : PLAIN };
}

/** Palette indices, row after row. Pixels that the file skips keep the first colour. */
function runsOf(bytes: Uint8Array, width: number, rows: number, depth: number): Uint8Array {
  const indices = new Uint8Array(width * rows);
  let [at, x, y] = [0, 0, 0];
  const next = (): number => {
    if (at >= bytes.length) throw new Error(TRUNCATED);
    return bytes[at++]!;
  };
  const put = (byte: number, nth: number): void => {
    if (x < width) indices[y * width + x++] = depth === 8 ? byte : nth % 2 ? byte & 15 : byte >> 4;
  };
  while (y < rows && !(y === rows - 1 && x >= width)) {
    const [count, code] = [next(), next()];
    if (count > 0) for (let i = 0; i < count; i++) put(code, i);
    else if (code === 0) [x, y] = [0, y + 1];
    else if (code === 1) break;
    else if (code === 2) [x, y] = [x + next(), y + next()];
    else {
      for (let i = 0, byte = 0; i < code; i++)
        put((byte = depth === 8 || i % 2 === 0 ? next() : byte), i);
      at += at % 2;
    }
  }
  return indices;
}

/** Gives the number that the file holds for a pixel. Rows are counted in the file's order. */
function numbersOf(bytes: Uint8Array, header: Header): (x: number, row: number) => number {
  const { width, depth, compression } = header;
  const rows = Math.abs(header.height);
  if (compression === RLE8 || compression === RLE4) {
    const indices = runsOf(bytes, width, rows, depth);
    return (x, row) => indices[row * width + x]!;
  }
  const stride = 4 * Math.ceil((width * depth) / 32);
  if (bytes.length < (rows - 1) * stride + (width * depth) / 8) throw new Error(TRUNCATED);
  return (x, row) => {
    const at = row * stride + ((x * depth) >>> 3);
    if (depth <= 8) return (bytes[at]! >> (8 - depth - ((x * depth) % 8))) & ((1 << depth) - 1);
    // Bytes past the pixel's own are masked off later.
    return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  };
}

/** Of red, green, blue and alpha. A palette's colours are laid out as 24-bit pixels are. */
function masksOf(view: DataView, { size, depth, compression }: Header): number[] {
  if (compression !== FIELDS && compression !== ALPHA_FIELDS)
    return depth === 16
      ? [0x7c00, 0x3e0, 0x1f, 0]
      : [0xff0000, 0xff00, 0xff, depth === 32 ? 0xff000000 : 0];
  const count = size >= 56 || compression === ALPHA_FIELDS ? 4 : 3;
  return [0, 1, 2, 3].map((i) => (i < count ? view.getUint32(54 + 4 * i, true) : 0));
}

function paletteOf(bytes: Uint8Array, { size, depth }: Header): number[] | undefined {
  if (depth > 8) return undefined;
  const entry = size === 12 ? 3 : 4;
  return Array.from({ length: 1 << depth }, (_, i) => {
    const at = 14 + size + i * entry;
    return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16);
  });
}

function withBands(raster: Raster, bands: number): Raster {
  if (bands === raster.bands) return raster;
  const { width, height, data } = raster;
  for (let from = 0, to = 0; from < data.length; from += raster.bands)
    for (let c = 0; c < bands; c++) data[to++] = data[from + c]!;
  return { ...raster, bands, data: data.slice(0, width * height * bands) };
}

export function decodeBmp(bytes: Uint8Array): Raster {
  const view = viewOf(bytes);
  const header = readHeader(view);
  const { width, depth, compression } = header;
  const height = Math.abs(header.height);
  if (width <= 0 || height === 0) throw new Error('it has no pixels');
  checkPictureSize({ width, height }, 4);
  if (!DEPTHS[compression]?.includes(depth)) {
    throw new DegrainError(
      'unsupported',
      `Degrain can't read a BMP of ${depth} bits with compression ${compression}. Save it as PNG.`,
    );
  }
  const numberAt = numbersOf(bytes.subarray(view.getUint32(10, true)), header);
  const palette = paletteOf(bytes, header);
  const fields = masksOf(view, header)
    .filter((mask, i) => i < 3 || mask > 0)
    .map((mask) => {
      const shift = mask && 31 - Math.clz32(mask & -mask);
      return { shift, most: mask >>> shift };
    });
  const [bands, white] = [fields.length, fields.some(({ most }) => most > 255) ? 65535 : 255];
  const data = new (white === 255 ? Uint8Array : Uint16Array)(width * height * bands);
  for (const [band, { shift, most }] of fields.entries()) {
    const scale = most && white / most;
    for (let y = 0, to = band; y < height; y++) {
      const row = header.height < 0 ? y : height - 1 - y;
      for (let x = 0; x < width; x++, to += bands) {
        const number = palette ? palette[numberAt(x, row)]! : numberAt(x, row);
        data[to] = ((number >>> shift) & most) * scale + 0.5;
      }
    }
  }
  const raster = { width, height, bands, data, white };
  // Most BMPs of 32 bits leave the fourth byte unused, at 0 or at 255.
  const alpha =
    bands === 4 && (data[3]! % white > 0 || data.some((a, i) => i % 4 === 3 && a !== data[3]));
  return withBands(raster, alpha ? 4 : palette && isGrey(raster) ? 1 : 3);
}
