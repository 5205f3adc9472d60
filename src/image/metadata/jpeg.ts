/** The segments at the head of a JPEG. */
import { DegrainError } from '../../errors.ts';
import { bigEndian16, concat, viewOf, type Bytes } from '../bytes.ts';

export interface Segment {
  marker: number;
  data: Uint8Array;
}

export interface JpegFineness {
  quality: number;
  /** Its colour has half the resolution, both across and down. */
  subsampled: boolean;
}

export const MARKER = {
  jfif: 0xe0,
  exifOrXmp: 0xe1,
  app2: 0xe2,
  iptc: 0xed,
  adobe: 0xee,
  comment: 0xfe,
};
export const XMP_SIGNATURE = 'http://ns.adobe.com/xap/1.0/\0';
const [QUANTISATION, START_OF_SCAN] = [0xdb, 0xda];
const FRAMES = [0xc0, 0xc1, 0xc2, 0xc9, 0xca];
const LONGEST = 65533;

export function readHead(jpeg: Uint8Array): { segments: Segment[]; scan: Uint8Array } {
  const segments = [];
  let at = 2;
  while (at + 4 <= jpeg.length) {
    const marker = jpeg[at + 1]!;
    if (jpeg[at] !== 0xff || marker === 0xff || marker === 0) at++;
    else if (marker === START_OF_SCAN) break;
    else {
      const end = at + 2 + viewOf(jpeg).getUint16(at + 2);
      segments.push({ marker, data: jpeg.subarray(at + 4, end) });
      at = end;
    }
  }
  return { segments, scan: jpeg.subarray(at) };
}

/** The sum of the standard's table for luminance, which libjpeg uses as it is at quality 50. */
const USUAL_STEPS = 3688;

/** How finely a JPEG was saved, on libjpeg's scale of quality. */
export function finenessOf(segments: Segment[]): JpegFineness | undefined {
  const table = segments.find(({ marker }) => marker === QUANTISATION)?.data;
  const frame = segments.find(({ marker }) => FRAMES.includes(marker))?.data;
  if (!table || !frame) return undefined;
  // Steps of 16 bits are only needed at the lowest qualities.
  const steps =
    table[0]! > 15 ? Infinity : table.subarray(1, 65).reduce((sum, step) => sum + step, 0);
  const scale = (100 * steps) / USUAL_STEPS;
  const quality = Math.round(scale > 100 ? 5000 / scale : 100 - scale / 2);
  return { quality, subsampled: frame[5] === 3 && frame[7] === 0x22 && frame[10] === 0x11 };
}

const written = (segments: Segment[]): ArrayLike<number>[] =>
  segments.flatMap(({ marker, data }) => [[0xff, marker, ...bigEndian16(data.length + 2)], data]);

/** Some editors leave padding between segments. */
export function withoutStrayBytes(jpeg: Uint8Array): Bytes {
  const { segments, scan } = readHead(jpeg);
  return concat(jpeg.subarray(0, 2), ...written(segments), scan);
}

export function jpegWithSegments(jpeg: Uint8Array, segments: Segment[]): Bytes {
  if (segments.some(({ data }) => data.length > LONGEST)) {
    throw new DegrainError(
      'too-large',
      'its metadata is too large for JPEG. Save it as PNG or TIFF instead.',
    );
  }
  const at = jpeg[3] === MARKER.jfif ? 4 + viewOf(jpeg).getUint16(4) : 2;
  return concat(jpeg.subarray(0, at), ...written(segments), jpeg.subarray(at));
}
