/** The segments at the head of a JPEG. */
import { Refusal } from '../../errors.ts';
import { bigEndian16, concat, viewOf, type Bytes } from '../bytes.ts';

export interface Segment {
  marker: number;
  data: Uint8Array;
}

export const MARKER = { jfif: 0xe0, exifOrXmp: 0xe1, app2: 0xe2, iptc: 0xed, comment: 0xfe };
const START_OF_SCAN = 0xda;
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

const written = (segments: Segment[]): ArrayLike<number>[] =>
  segments.flatMap(({ marker, data }) => [[0xff, marker, ...bigEndian16(data.length + 2)], data]);

/** Some editors leave padding between segments. */
export function withoutStrayBytes(jpeg: Uint8Array): Bytes {
  const { segments, scan } = readHead(jpeg);
  return concat(jpeg.subarray(0, 2), ...written(segments), scan);
}

export function jpegWithSegments(jpeg: Uint8Array, segments: Segment[]): Bytes {
  if (segments.some(({ data }) => data.length > LONGEST)) {
    throw new Refusal('its metadata is too large for JPEG. Save it as PNG or TIFF instead.');
  }
  const at = jpeg[3] === MARKER.jfif ? 4 + viewOf(jpeg).getUint16(4) : 2;
  return concat(jpeg.subarray(0, at), ...written(segments), jpeg.subarray(at));
}
