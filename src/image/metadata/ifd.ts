/**
 * TIFF's directories, which EXIF also uses. libvips reads no EXIF from a TIFF, writes none to
 * one, and elsewhere rewrites it through text. This keeps each value's bytes.
 */
import { viewOf, type Bytes } from '../bytes.ts';

export interface Field {
  type: number;
  /** Little-endian, whatever the file's byte order. */
  value: Uint8Array;
  /** Where the value lay in the file. */
  offset?: number;
}

export interface Directory {
  fields: Map<number, Field>;
  children: Map<number, Directory>;
}

export const TAG = {
  subfileType: 254,
  compression: 259,
  photometric: 262,
  orientation: 274,
  subDirectories: 330,
  exif: 34665,
  gps: 34853,
  makerNote: 37500,
  pixelWidth: 40962,
  pixelHeight: 40963,
  interoperability: 40965,
  dngVersion: 50706,
};
const POINTERS = [TAG.exif, TAG.gps, TAG.interoperability];
const [SHORT, LONG] = [3, 4];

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

export function numberField(value: number): Field {
  const short = value < 65536;
  const { buffer } = short ? Uint16Array.of(value) : Uint32Array.of(value);
  return { type: short ? SHORT : LONG, value: new Uint8Array(buffer) };
}

/** Reads the first directory, or the one at `start`. Fields that lie outside are passed over. */
export function readDirectory(tiff: Uint8Array, start?: number, depth = 0): Directory {
  const directory: Directory = { fields: new Map(), children: new Map() };
  if (tiff.length < 8) return directory;
  const view = viewOf(tiff);
  const little = isLittleEndian(tiff);
  const first = (start ?? view.getUint32(4, little)) + 2;
  if (first < 10 || first > tiff.length) return directory;
  const end = Math.min(first + 12 * view.getUint16(first - 2, little), tiff.length - 11);
  // Fields don't overlap, so together they can't be longer than the file.
  let budget = tiff.length;
  for (let at = first; at < end; at += 12) {
    const tag = view.getUint16(at, little);
    const type = view.getUint16(at + 2, little);
    const length = (SIZES[type] ?? 0) * view.getUint32(at + 4, little);
    const pointer = view.getUint32(at + 8, little);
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

/**
 * Lays a directory out from `start` on, which is also the directory's own offset unless a maker
 * note needs the place. Maker notes point into themselves by offsets from the start of the file,
 * so one stays where it was when it can.
 */
export function writeDirectory(
  root: Directory,
  start: number,
  little: boolean,
): { bytes: Bytes; offset: number } {
  const note = root.children.get(TAG.exif)?.fields.get(TAG.makerNote);
  const pinned =
    note?.offset && note.value.length > 4 && note.offset >= start && note.offset < 65536;
  const [noteStart, noteEnd] = pinned ? [note.offset!, note.offset! + note.value.length] : [0, 0];
  const pieces: [number, Uint8Array][] = [];
  let cursor = start;

  function place(bytes: Uint8Array): number {
    if (cursor < noteEnd && cursor + bytes.length + 1 > noteStart) cursor = noteEnd;
    const at = cursor + (cursor % 2);
    pieces.push([at, bytes]);
    cursor = at + bytes.length;
    return at;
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
      const stays = pinned && field === note;
      if (stays) pieces.push([noteStart, value]);
      view.setUint32(at + 8, stays ? noteStart : place(value), little);
    });
    return offset;
  }

  const offset = write(root);
  const bytes = new Uint8Array(Math.max(cursor, noteEnd) - start);
  for (const [at, piece] of pieces) bytes.set(piece, at - start);
  return { bytes, offset };
}
