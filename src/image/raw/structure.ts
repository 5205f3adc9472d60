/** What a RAW file's own structure shows, and LibRaw doesn't tell. */
import { DegrainError } from '../../errors.ts';
import { ascii, viewOf } from '../bytes.ts';
import { directoriesOf, numbersOf, TAG, type Directory } from '../metadata/ifd.ts';

export const isRaf = (bytes: Uint8Array): boolean => ascii(bytes, 0, 8) === 'FUJIFILM';
export const isCr3 = (bytes: Uint8Array): boolean => ascii(bytes, 4, 8) === 'ftyp';
export const isRw2 = (bytes: Uint8Array): boolean => ascii(bytes, 0, 3) === 'IIU';
/** Olympus and Panasonic have their own numbers after the byte order. */
export const isTiffLike = (bytes: Uint8Array): boolean =>
  /^(II[*RU]|MM[\0O])/.test(ascii(bytes, 0, 3));

export const numberIn = (directory: Directory | undefined, tag: number): number =>
  numbersOf(directory?.fields.get(tag))[0] ?? 0;

const RW2 = { width: 2, height: 3, bits: 10, format: 45, offset: 280 };
/** A DNG's compressions that this build of LibRaw lacks. */
const MISSING: Record<number, string> = { 8: 'Deflate', 52546: 'JPEG XL' };

/** Up to format 7, Panasonic packs a fixed number of sites in each 16 bytes. */
function endOfRw2(first: Directory | undefined): number {
  const [format, deep] = [numberIn(first, RW2.format), numberIn(first, RW2.bits) > 12];
  const sites = format < 5 ? 14 : format === 6 ? (deep ? 11 : 14) : deep ? 9 : 10;
  const blocks = numberIn(first, RW2.height) * Math.floor(numberIn(first, RW2.width) / sites);
  return numberIn(first, RW2.offset) + (format > 7 ? 0 : 16 * blocks);
}

function endOfBoxes(bytes: Uint8Array): number {
  const view = viewOf(bytes);
  for (let at = 0; ;) {
    if (at + 16 > bytes.length) return Infinity;
    const short = view.getUint32(at);
    const size = short === 1 ? Number(view.getBigUint64(at + 8)) : short;
    if (size < 8 || ascii(bytes, at + 4, at + 8) === 'mdat') return at + size;
    at += size;
  }
}

function endOfPixels({ fields }: Directory): number {
  const tiled = fields.has(TAG.tileOffsets);
  const lengths = numbersOf(fields.get(tiled ? TAG.tileLengths : TAG.stripLengths));
  return numbersOf(fields.get(tiled ? TAG.tileOffsets : TAG.stripOffsets)).reduce(
    (end, offset, i) => Math.max(end, offset + (lengths[i] ?? 0)),
    0,
  );
}

function endOfData(bytes: Uint8Array, directories: Directory[]): number {
  if (isCr3(bytes)) return endOfBoxes(bytes);
  if (isRw2(bytes)) return endOfRw2(directories[0]);
  if (!isRaf(bytes)) return Math.max(0, ...directories.map(endOfPixels));
  return bytes.length < 108
    ? Infinity
    : viewOf(bytes).getUint32(100) + viewOf(bytes).getUint32(104);
}

/** The file's directories, if it has any. LibRaw would make a picture of some files that are cut short. */
export function checkedDirectories(bytes: Uint8Array): Directory[] {
  const directories = isTiffLike(bytes) ? directoriesOf(bytes) : [];
  if (endOfData(bytes, directories) > bytes.length)
    throw new DegrainError('damaged', 'the RAW file is truncated. Copy it from the camera again.');
  const compression = MISSING[numberIn(mainOf(directories), TAG.compression)];
  if (compression)
    throw new DegrainError(
      'unsupported',
      `this DNG is compressed with ${compression}, which Degrain can't read. Save it as a 16-bit TIFF, or as a DNG with the usual lossless compression.`,
    );
  return directories;
}

/** A DNG's directory for the sensor's data. */
export const mainOf = (directories: Directory[]): Directory | undefined =>
  directories[0]?.fields.has(TAG.dngVersion)
    ? directories.find((directory) => numberIn(directory, TAG.subfileType) === 0)
    : undefined;
