/**
 * TIFF's directories, which EXIF also uses. libvips reads no EXIF from a TIFF, writes none to
 * one, and elsewhere rewrites it through text. This keeps each value's bytes.
 */
import { utf8, viewOf, type Bytes } from '../bytes.ts';

export interface Piece {
  offset: number;
  value: Uint8Array;
}

export interface Field {
  type: number;
  /** Little-endian, whatever the file's byte order. */
  value: Uint8Array;
  /** Where the value lay in the file. */
  offset?: number;
  /** Set on a maker note: itself and what it points to, none of which may move. */
  pinned?: Piece[];
}

export interface Directory {
  fields: Map<number, Field>;
  children: Map<number, Directory>;
}

export const TAG = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  make: 271,
  model: 272,
  stripOffsets: 273,
  orientation: 274,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  planes: 284,
  tileOffsets: 324,
  tileLengths: 325,
  subDirectories: 330,
  extraSamples: 338,
  subsampling: 530,
  xmp: 700,
  exif: 34665,
  gps: 34853,
  makerNote: 37500,
  pixelWidth: 40962,
  pixelHeight: 40963,
  interoperability: 40965,
  dngVersion: 50706,
};
const POINTERS = [TAG.exif, TAG.gps, TAG.interoperability];
const [TEXT, SHORT, LONG, RATIONAL, SIGNED_RATIONAL] = [2, 3, 4, 5, 10];

/** Bytes in one value of each type. 129 is EXIF 3's UTF-8. */
const SIZES: Record<number, number> = { ...[0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4], 129: 1 };

function swapped({ type, value }: Field): Uint8Array {
  const unit = type === 5 || type === 10 ? 4 : SIZES[type]!;
  return value.map((_, i) => value[i + unit - 1 - 2 * (i % unit)]!);
}

export const isLittleEndian = (tiff: Uint8Array): boolean => tiff[0] === 0x49;

export function numbersOf(field: Field | undefined): number[] {
  const size = field ? SIZES[field.type]! : 0;
  if (!field || (size !== 2 && size !== 4)) return [];
  return [...new (size === 2 ? Uint16Array : Uint32Array)(Uint8Array.from(field.value).buffer)];
}

/** Also takes fractions. */
export function realsOf(field: Field | undefined): number[] {
  if (field?.type !== RATIONAL) return numbersOf(field);
  const parts = numbersOf({ ...field, type: LONG });
  return parts.filter((_, i) => i % 2 === 0).map((part, i) => part / (parts[2 * i + 1] || 1));
}

const fieldOf = (type: number, { buffer }: ArrayBufferView): Field => ({
  type,
  value: new Uint8Array(buffer),
});

export const textField = (text: string): Field => fieldOf(TEXT, utf8(`${text}\0`));
export const longField = (...values: number[]): Field => fieldOf(LONG, Uint32Array.from(values));
export const numberField = (...values: number[]): Field =>
  values.every((value) => value < 65536)
    ? fieldOf(SHORT, Uint16Array.from(values))
    : longField(...values);

const fractions = (values: number[]): Int32Array =>
  Int32Array.from(
    values.flatMap((value) => {
      const parts = Math.abs(value) < 1000 ? 1e6 : 1;
      return [Math.round(value * parts), parts];
    }),
  );
export const rationalField = (...values: number[]): Field => fieldOf(RATIONAL, fractions(values));
export const signedField = (...values: number[]): Field =>
  fieldOf(SIGNED_RATIONAL, fractions(values));

export interface Entry {
  /** Where the entry itself lies. */
  at: number;
  tag: number;
  type: number;
  /** Of its value, in bytes. It is 0 for an unknown type. */
  length: number;
  /** Its last four bytes, which hold the value itself if that fits. */
  pointer: number;
}

export function entriesOf(tiff: Uint8Array, start: number, little: boolean): Entry[] {
  if (start < 8 || start + 2 > tiff.length) return [];
  const view = viewOf(tiff);
  const count = Math.min(view.getUint16(start, little), Math.floor((tiff.length - start - 2) / 12));
  return Array.from({ length: count }, (_, i) => {
    const at = start + 2 + 12 * i;
    const type = view.getUint16(at + 2, little);
    const length = (SIZES[type] ?? 0) * view.getUint32(at + 4, little);
    return {
      at,
      tag: view.getUint16(at, little),
      type,
      length,
      pointer: view.getUint32(at + 8, little),
    };
  });
}

/** Reads the first directory, or the one at `start`. Fields that lie outside are passed over. */
export function readDirectory(tiff: Uint8Array, start?: number, depth = 0): Directory {
  const directory: Directory = { fields: new Map(), children: new Map() };
  if (tiff.length < 8) return directory;
  const little = isLittleEndian(tiff);
  // Fields don't overlap, so together they can't be longer than the file.
  let budget = tiff.length;
  for (const { at, tag, type, length, pointer } of entriesOf(
    tiff,
    start ?? viewOf(tiff).getUint32(4, little),
    little,
  )) {
    const offset = length > 4 ? pointer : at + 8;
    if (POINTERS.includes(tag)) {
      if (depth > 1 || directory.children.has(tag)) continue;
      directory.children.set(tag, readDirectory(tiff, pointer, depth + 1));
    } else if (length > 0 && length <= budget && offset + length <= tiff.length) {
      budget -= length;
      const value = new Uint8Array(tiff.subarray(offset, offset + length));
      directory.fields.set(tag, { type, value: little ? value : swapped({ type, value }), offset });
    }
  }
  return directory;
}

/** The first few directories of a TIFF's chain, each followed by its subdirectories. */
export function directoriesOf(tiff: Uint8Array): Directory[] {
  const [view, little, most] = [viewOf(tiff), isLittleEndian(tiff), 8];
  const chain = [];
  for (let link = 4; link + 4 <= tiff.length && chain.length < most;) {
    const start = view.getUint32(link, little);
    const { length } = entriesOf(tiff, start, little);
    if (length === 0) break;
    chain.push(readDirectory(tiff, start));
    link = start + 2 + 12 * length;
  }
  return chain.flatMap((directory) => {
    const starts = numbersOf(directory.fields.get(TAG.subDirectories)).slice(0, most);
    return [directory].concat(starts.map((start) => readDirectory(tiff, start)));
  });
}

export const pinnedIn = (root: Directory): Piece[] =>
  root.children.get(TAG.exif)?.fields.get(TAG.makerNote)?.pinned ?? [];

export const endOf = (pieces: Piece[]): number =>
  Math.max(8, ...pieces.map(({ offset, value }) => offset + value.length));

/**
 * A TIFF structure: the header, the pinned pieces in their places, and the directory around them.
 * The directory comes after `body`, if there is one.
 */
export function writeTiff(root: Directory, little: boolean, body?: Piece): Bytes {
  const fixed = [...pinnedIn(root), ...(body ? [body] : [])].toSorted(
    (a, b) => a.offset - b.offset,
  );
  const pieces = [...fixed];
  let cursor = body ? endOf(fixed) : 8;

  function place(value: Uint8Array): number {
    for (const piece of fixed)
      if (cursor + value.length + 1 > piece.offset) cursor = Math.max(cursor, endOf([piece]));
    const offset = cursor + (cursor % 2);
    pieces.push({ offset, value });
    cursor = offset + value.length;
    return offset;
  }

  function write({ fields, children }: Directory): number {
    const tags = [...fields.keys(), ...children.keys()].toSorted((a, b) => a - b);
    const table = new Uint8Array(2 + 12 * tags.length + 4);
    const offset = place(table);
    const view = viewOf(table);
    view.setUint16(0, tags.length, little);
    tags.forEach((tag, index) => {
      const at = 2 + 12 * index;
      const field = fields.get(tag);
      view.setUint16(at, tag, little);
      view.setUint16(at + 2, field?.type ?? LONG, little);
      view.setUint32(at + 4, field ? field.value.length / SIZES[field.type]! : 1, little);
      if (!field) return view.setUint32(at + 8, write(children.get(tag)!), little);
      const value = little ? field.value : swapped(field);
      if (value.length <= 4) return table.set(value, at + 8);
      view.setUint32(at + 8, field.pinned ? field.offset! : place(value), little);
    });
    return offset;
  }

  const first = write(root);
  const bytes = new Uint8Array(endOf(pieces));
  bytes.set(utf8(little ? 'II*\0' : 'MM\0*'));
  viewOf(bytes).setUint32(4, first, little);
  for (const { offset, value } of pieces) bytes.set(value, offset);
  return bytes;
}
