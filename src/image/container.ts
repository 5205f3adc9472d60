/** What a file's container says that libvips does not report. */
import { ascii, viewOf } from './bytes.ts';
import type { InputFormat } from './formats.ts';
import { describesGain, findGainMap, furtherPictures, type GainMap } from './metadata/gain-map.ts';
import { cicpProfile, hdrTag, type HdrTag } from './metadata/icc.ts';
import { readDirectory } from './metadata/ifd.ts';
import { finenessOf, MARKER, readHead, type JpegFineness } from './metadata/jpeg.ts';
import {
  chunksToKeep,
  profileFromChunks,
  rawProfile,
  readChunks,
  type Chunk,
} from './metadata/png.ts';

export interface Container {
  /** Parts of the file that a saved copy will lack. */
  dropped: string[];
  lossless?: boolean;
  /** The colour space, for a file that has no ICC profile of its own. */
  icc?: Uint8Array | undefined;
  exif?: Uint8Array | undefined;
  xmp?: Uint8Array | undefined;
  iptc?: Uint8Array | undefined;
  chunks?: Chunk[];
  comments?: Uint8Array[];
  gainMap?: GainMap | undefined;
  hdr?: HdrTag | undefined;
  fineness?: JpegFineness | undefined;
}

export const FURTHER_FRAMES = 'further frames or pages';
export const GAIN_MAP = 'an HDR gain map';
const PHOTOSHOP_LAYERS = 37724;

const present = (parts: Record<string, boolean>): string[] =>
  Object.keys(parts).filter((part) => parts[part]);

function jpeg(bytes: Uint8Array): Container {
  const { segments } = readHead(bytes);
  const inXmp = (pattern: RegExp): boolean =>
    segments.some(({ marker, data }) => marker === MARKER.exifOrXmp && pattern.test(ascii(data)));
  const pictures = furtherPictures(bytes, segments);
  const gainMap = findGainMap(pictures, segments);
  const trailer = ascii(bytes, Math.max(0, bytes.length - 64));
  return {
    dropped: present({
      [GAIN_MAP]: !gainMap && segments.some(describesGain),
      'further pictures (a preview or a depth map)': pictures.length > (gainMap ? 1 : 0),
      'a motion clip': inXmp(/(MotionPhoto|MicroVideo)(="|>)1/),
      'extended XMP': inXmp(/^http:\/\/ns.adobe.com\/xmp\/extension/),
      "Samsung's own data after the picture": trailer.endsWith('SEFT'),
    }),
    gainMap,
    fineness: finenessOf(segments),
    comments: segments
      .filter((s) => s.marker === MARKER.comment)
      .map((s) => new Uint8Array(s.data)),
  };
}

function png(bytes: Uint8Array, grey: boolean): Container {
  const chunks = readChunks(bytes);
  const cicp = chunks.find(({ type }) => type === 'cICP')?.data;
  return {
    dropped: present({ [FURTHER_FRAMES]: chunks.some(({ type }) => type === 'acTL') }),
    icc: profileFromChunks(chunks, grey),
    hdr: cicp && hdrTag(cicp[0]!, cicp[1]!),
    exif: chunks.find(({ type }) => type === 'eXIf')?.data ?? rawProfile(chunks, 'exif', 'APP1'),
    xmp: rawProfile(chunks, 'xmp'),
    iptc: rawProfile(chunks, 'iptc', '8bim'),
    chunks: chunksToKeep(chunks),
  };
}

function webp(bytes: Uint8Array): Container {
  for (let at = 12; at + 8 <= bytes.length;) {
    if (ascii(bytes, at, at + 4) === 'VP8L') return { dropped: [], lossless: true };
    at += 8 + 2 * Math.ceil(viewOf(bytes).getUint32(at + 4, true) / 2);
  }
  return { dropped: [] };
}

function heif(bytes: Uint8Array, grey: boolean): Container {
  const view = viewOf(bytes);
  // The ftyp box, and the meta box that follows it.
  const head = ascii(bytes, 0, view.getUint32(0) + view.getUint32(view.getUint32(0)));
  const nclx = head.indexOf('colrnclx');
  const [primaries, transfer, matrix] = [8, 10, 12].map((at) =>
    nclx < 0 ? 2 : view.getUint16(nclx + at),
  ) as [number, number, number];
  return {
    dropped: present({
      [GAIN_MAP]: /hdrgainmap|tmap/.test(head),
      'a depth map or a portrait mask': /auxid:2|auxiliary:depth|matte/.test(head),
      [FURTHER_FRAMES]: /avis|msf1/.test(head.slice(0, view.getUint32(0))),
    }),
    icc: cicpProfile(primaries, transfer, grey),
    hdr: hdrTag(primaries, transfer),
    // Only lossless encoders store RGB itself.
    lossless: matrix === 0,
  };
}

function tiff(bytes: Uint8Array): Container {
  const big = bytes[2] === 0x2b || bytes[3] === 0x2b;
  return {
    dropped: present({
      'EXIF in BigTIFF form, if it has any': big,
      'Photoshop layers': !big && readDirectory(bytes).fields.has(PHOTOSHOP_LAYERS),
    }),
    exif: big ? undefined : bytes,
  };
}

function bmp(bytes: Uint8Array): Container {
  // A version 5 header can point to a profile. Its marker is "MBED" backwards.
  const view = viewOf(bytes);
  if (view.getUint32(14, true) < 124 || ascii(bytes, 70, 74) !== 'DEBM') return { dropped: [] };
  const start = 14 + view.getUint32(126, true);
  return {
    dropped: [],
    icc: new Uint8Array(bytes.subarray(start, start + view.getUint32(130, true))),
  };
}

export function readContainer(
  bytes: Uint8Array,
  format: Exclude<InputFormat, 'raw'>,
  grey: boolean,
): Container {
  return { jpeg, png, webp, tiff, bmp, avif: heif, heic: heif }[format](bytes, grey);
}
