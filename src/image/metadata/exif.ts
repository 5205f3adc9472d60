/** EXIF as it should be after denoising: the same facts, about an upright picture. */
import { ascii, type Bytes } from '../bytes.ts';
import type { Size } from '../raster.ts';
import {
  endOf,
  isLittleEndian,
  numberField,
  numbersOf,
  pinnedIn,
  readDirectory,
  TAG,
  writeTiff,
  type Directory,
  type Field,
} from './ifd.ts';
import { readMakerNote } from './maker-note.ts';

export interface Exif extends Directory {
  little: boolean;
}

export const EXIF_SIGNATURE = 'Exif\0\0';

export const IPTC_TAG = 33723;
/** Tags of the first directory that say how a TIFF stores pixels, or that are kept elsewhere. */
const STORAGE_TAGS: [from: number, to: number][] = [
  [254, 266],
  [273, 273],
  [277, 281],
  [284, 284],
  [288, 293],
  [297, 301],
  [317, 347],
  [512, 530],
  [532, 532],
  [TAG.xmp, TAG.xmp],
  [IPTC_TAG, IPTC_TAG],
  [34377, 34377], // Photoshop's resources, with a thumbnail
  [34675, 34675], // ICC
  [37724, 37724], // Photoshop's layers
];

/** Takes an EXIF block or a whole TIFF. The thumbnail, which shows the noisy picture, is left. */
export function readExif(block: Uint8Array): Exif | undefined {
  const start = ascii(block, 0, 32).search(/II\*\0|MM\0\*/);
  return start < 0 ? undefined : exifOfTiff(block.subarray(start));
}

export function exifOfTiff(tiff: Uint8Array): Exif | undefined {
  const exif = { ...readDirectory(tiff), little: isLittleEndian(tiff) };
  for (const tag of exif.fields.keys()) {
    if (STORAGE_TAGS.some(([from, to]) => tag >= from && tag <= to)) exif.fields.delete(tag);
  }
  const details = exif.children.get(TAG.exif)?.fields;
  const note = details?.get(TAG.makerNote);
  const make = ascii(exif.fields.get(TAG.make)?.value ?? new Uint8Array());
  if (note) details!.set(TAG.makerNote, readMakerNote(tiff, note, make));
  return exif.fields.size + exif.children.size > 0 ? exif : undefined;
}

export function makeUpright(exif: Exif, { width, height }: Size): void {
  const replace = (directory: Directory | undefined, tag: number, value: number): void => {
    if (directory?.fields.has(tag)) directory.fields.set(tag, numberField(value));
  };
  replace(exif, TAG.orientation, 1);
  replace(exif.children.get(TAG.exif), TAG.pixelWidth, width);
  replace(exif.children.get(TAG.exif), TAG.pixelHeight, height);
}

export function withoutMakerNote(exif: Exif): Exif {
  const details = exif.children.get(TAG.exif);
  if (!details) return exif;
  const fields = new Map([...details.fields].filter(([tag]) => tag !== TAG.makerNote));
  return { ...exif, children: new Map(exif.children).set(TAG.exif, { ...details, fields }) };
}

export const writeExif = (exif: Exif): Bytes => writeTiff(exif, exif.little);

/** Gives one of libvips's TIFFs a new first directory, with EXIF and more `fields` in it. */
export function tiffWithMetadata(
  tiff: Uint8Array,
  exif?: Exif,
  more: [number, Field][] = [],
): Bytes {
  const own = readDirectory(tiff).fields;
  const root = {
    fields: new Map([...own, ...(exif?.fields ?? []), ...more]),
    children: exif?.children ?? new Map(),
  };
  // The pixels make way for a maker note, which may also rely on the byte order that it had.
  const pinned = pinnedIn(root);
  const shift = 2 * Math.ceil(endOf(pinned) / 2) - 8;
  const strips = numbersOf(own.get(TAG.stripOffsets)).map((offset) => offset + shift);
  root.fields.set(TAG.stripOffsets, numberField(...strips));
  const orderIsFree = pinned.length > 0 && numbersOf(own.get(TAG.bitsPerSample))[0] === 8;
  const little = orderIsFree ? exif!.little : isLittleEndian(tiff);
  return writeTiff(root, little, { offset: 8 + shift, value: tiff.subarray(8) });
}
