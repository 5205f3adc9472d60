/** Tells a file's format from its content. */
import { DegrainError } from '../errors.ts';
import { ascii, viewOf } from './bytes.ts';
import type { InputFormat } from './formats.ts';
import { directoriesOf, numbersOf, TAG } from './metadata/ifd.ts';

const RAW_SIGNATURES =
  /^(FUJIFILMCCD|IIR[OS]|MMOR|IIU\0|FOVb|\0MRM|II.{4}HEAPCCDR|II\*\0.{4}(CR|IIII)|.{4}ftypcrx )/s;
/** Colour filter array and linear raw. */
const RAW_PHOTOMETRICS = [32803, 34892];
/** Those of Sony, Samsung, Nikon, Kodak and Pentax. */
const RAW_COMPRESSIONS = [32767, 32769, 32770, 32772, 34713, 65000, 65535];

/** Most RAW files are TIFFs whose first picture is a thumbnail. */
function isRawTiff(bytes: Uint8Array): boolean {
  const directories = directoriesOf(bytes);
  const [first] = directories;
  if (!first) return false;
  const isThumbnail = (numbersOf(first.fields.get(TAG.subfileType))[0] ?? 0) % 2 === 1;
  return (
    first.fields.has(TAG.dngVersion) ||
    (isThumbnail && first.fields.has(TAG.subDirectories)) ||
    directories.some(
      ({ fields }) =>
        RAW_PHOTOMETRICS.includes(numbersOf(fields.get(TAG.photometric))[0]!) ||
        RAW_COMPRESSIONS.includes(numbersOf(fields.get(TAG.compression))[0]!),
    )
  );
}

export function sniff(bytes: Uint8Array): InputFormat {
  if (bytes.length === 0) throw new DegrainError('damaged', 'the file is empty.');
  const head = ascii(bytes, 0, 64);
  if (RAW_SIGNATURES.test(head) || (/^(II\*\0|MM\0\*)/.test(head) && isRawTiff(bytes)))
    return 'raw';
  if (head.startsWith('\xff\xd8\xff')) return 'jpeg';
  if (head.startsWith('PNG\r\n', 1)) return 'png';
  if (/^RIFF.{4}WEBP/s.test(head)) return 'webp';
  if (/^(II[*+]\0|MM\0[*+])/.test(head)) return 'tiff';
  if (/^BM.{13}\0\0\0/s.test(head)) return 'bmp';
  if (head.startsWith('ftyp', 4)) {
    const brands = head.slice(8, viewOf(bytes).getUint32(0));
    if (/avi[fs]/.test(brands)) return 'avif';
    if (/hei[cxms]|hev[cx]|mif1/.test(brands)) return 'heic';
  }
  throw new DegrainError(
    'unsupported',
    'this is not a picture that Degrain can read. It reads JPEG, PNG, WebP, AVIF, TIFF, BMP, HEIC and camera RAW.',
  );
}
