/** What must be known from a file's header before libvips sees it. */
import { DegrainError } from '../errors.ts';
import { ascii, viewOf } from './bytes.ts';
import { checkPictureSize, type InputFormat } from './formats.ts';
import { numbersOf, readDirectory, TAG } from './metadata/ifd.ts';
import type { Size } from './raster.ts';

const TIFF_DEPTHS = [1, 2, 4, 8, 16, 32];

function webpSize(bytes: Uint8Array): Size {
  const field = (at: number, shift: number, bits: number): number =>
    (viewOf(bytes).getUint32(at, true) >>> shift) % 2 ** bits;
  const kind = ascii(bytes, 12, 16);
  if (kind === 'VP8X') return { width: field(24, 0, 24) + 1, height: field(26, 8, 24) + 1 };
  if (kind === 'VP8L') return { width: field(21, 0, 14) + 1, height: field(21, 14, 14) + 1 };
  return { width: field(26, 0, 14), height: field(26, 16, 14) };
}

export function checkHeader(bytes: Uint8Array, format: InputFormat): void {
  // libvips sets a WebP's whole canvas aside as it reads the header. Other formats wait.
  if (format === 'webp' && bytes.length >= 30) checkPictureSize(webpSize(bytes), 4);
  if (format !== 'tiff') return;
  const [bits = 8] = numbersOf(readDirectory(bytes).fields.get(TAG.bitsPerSample));
  if (!TIFF_DEPTHS.includes(bits)) {
    throw new DegrainError(
      'unsupported',
      `Degrain can't read a TIFF with ${bits}-bit samples. Save it with 8 or 16 bits, or as 32-bit float.`,
    );
  }
}

/** libvips takes any channel after the colours for alpha. Without the tag, so do we. */
export const tiffHasAlpha = (tiff: Uint8Array): boolean =>
  numbersOf(readDirectory(tiff).fields.get(TAG.extraSamples))[0] !== 0;
