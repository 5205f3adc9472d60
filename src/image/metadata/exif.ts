/** EXIF as it should be after denoising: the same facts, about an upright picture. */
import { ascii, concat, utf8, viewOf, type Bytes } from '../bytes.ts';
import type { Size } from '../raster.ts';
import {
  isLittleEndian,
  numberField,
  readDirectory,
  TAG,
  writeDirectory,
  type Directory,
} from './ifd.ts';

export interface Exif extends Directory {
  little: boolean;
}

export const EXIF_SIGNATURE = 'Exif\0\0';

const IPTC_TAG = 33723;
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
  [700, 700], // XMP
  [IPTC_TAG, IPTC_TAG],
  [34377, 34377], // Photoshop's resources, with a thumbnail
  [34675, 34675], // ICC
  [37724, 37724], // Photoshop's layers
];
const GEOTIFF_TAGS = [33550, 33922, 34264, 34735, 34736, 34737];
const GPS_COORDINATE_TAGS = [2, 4, 20, 22, 28];

/** Takes an EXIF block or a whole TIFF. The thumbnail, which shows the noisy picture, is left. */
export function readExif(block: Uint8Array): Exif | undefined {
  const start = ascii(block, 0, 32).search(/II\*\0|MM\0\*/);
  if (start < 0) return undefined;
  const tiff = block.subarray(start);
  const exif = { ...readDirectory(tiff), little: isLittleEndian(tiff) };
  for (const tag of exif.fields.keys()) {
    if (STORAGE_TAGS.some(([from, to]) => tag >= from && tag <= to)) exif.fields.delete(tag);
  }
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

export const exifHasLocation = (exif: Exif): boolean =>
  GPS_COORDINATE_TAGS.some((tag) => exif.children.get(TAG.gps)?.fields.has(tag)) ||
  GEOTIFF_TAGS.some((tag) => exif.fields.has(tag));

/** The maker note goes too: some cameras put place names or coordinates in it. */
export function exifWithoutLocation(original: Exif): Exif {
  const exif = structuredClone(original);
  exif.children.delete(TAG.gps);
  const details = exif.children.get(TAG.exif);
  details?.children.delete(TAG.gps);
  details?.fields.delete(TAG.makerNote);
  for (const tag of GEOTIFF_TAGS) exif.fields.delete(tag);
  return exif;
}

export function writeExif(exif: Exif): Bytes {
  const { bytes, offset } = writeDirectory(exif, 8, exif.little);
  const block = concat(utf8(exif.little ? 'II*\0\0\0\0\0' : 'MM\0*\0\0\0\0'), bytes);
  viewOf(block).setUint32(4, offset, exif.little);
  return block;
}

/** Gives a TIFF a new first directory, at its end, that holds the metadata as well. */
export function tiffWithMetadata(tiff: Uint8Array, exif?: Exif, iptc?: Uint8Array): Bytes {
  const little = isLittleEndian(tiff);
  const fields = new Map([...readDirectory(tiff).fields, ...(exif?.fields ?? [])]);
  if (iptc?.length) fields.set(IPTC_TAG, { type: 7, value: iptc });
  const { bytes, offset } = writeDirectory(
    { fields, children: exif?.children ?? new Map() },
    tiff.length,
    little,
  );
  const file = concat(tiff, bytes);
  viewOf(file).setUint32(4, offset, little);
  return file;
}
