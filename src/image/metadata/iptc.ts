/** IPTC's IIM records: bare in a TIFF, and inside Photoshop's resources in a JPEG. */
import { ascii, bigEndian32, concat, utf8, viewOf, type Bytes } from '../bytes.ts';

const RESOURCE = '8BIM\x04\x04';
const MARKER = 0x1c;
/** The datasets of a preview, which shows the noisy picture. */
const PREVIEW = [200, 201, 202].map((dataset) => 512 + dataset);

/** 256 × record + dataset. */
export const datasetOf = (record: Uint8Array): number => viewOf(record).getUint16(1);

export function records(iim: Uint8Array = new Uint8Array()): Uint8Array[] {
  const found = [];
  for (let at = 0; iim[at] === MARKER && at + 5 <= iim.length;) {
    const end = at + 5 + viewOf(iim).getUint16(at + 3);
    found.push(iim.subarray(at, end));
    at = end;
  }
  return found;
}

export function readIptc(block: Uint8Array): Uint8Array | undefined {
  let start = 0;
  if (block[0] !== MARKER) {
    const resource = ascii(block).indexOf(RESOURCE);
    if (resource < 0) return undefined;
    const name = ((block[resource + 6] ?? 0) + 2) & ~1;
    start = resource + 6 + name + 4;
  }
  const found = records(block.subarray(start)).filter(
    (record) => !PREVIEW.includes(datasetOf(record)),
  );
  // Datasets 1:90 and 2:0 only give the encoding and the version.
  return found.some((record) => record[1] === 2 && record[2] !== 0) ? concat(...found) : undefined;
}

export const asPhotoshopResource = (iim: Uint8Array): Bytes =>
  concat(
    utf8(`Photoshop 3.0\0${RESOURCE}\0\0`),
    bigEndian32(iim.length),
    iim,
    new Uint8Array(iim.length % 2),
  );
