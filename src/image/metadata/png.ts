/** The PNG chunks that libvips neither applies nor passes on. */
import CRC32 from 'crc-32';
import { unzlibSync } from 'fflate';
import { ascii, bigEndian32, concat, utf8, viewOf, type Bytes } from '../bytes.ts';
import { cicpProfile, makeProfile, SRGB_PRIMARIES, srgbCurve, type Primaries } from './icc.ts';

export interface Chunk {
  type: string;
  data: Uint8Array;
}

const TEXT = ['tEXt', 'zTXt', 'iTXt'];
const COLOUR = ['gAMA', 'cHRM', 'sRGB', 'cICP'];
const NOT_AS_TEXT =
  /^(XML:com.adobe.xmp|Raw profile type|exif:(.*Orient|MakerNote)|xmpGImg:|\w+:Thumbnails)/;
const AFTER_HEADER = 33;
const LARGEST_RAW_PROFILE = 4e6;

export function readChunks(png: Uint8Array): Chunk[] {
  const chunks = [];
  for (let at = 8; at + 12 <= png.length;) {
    const end = at + 8 + viewOf(png).getUint32(at);
    const type = ascii(png, at + 4, at + 8);
    if (type === 'IEND') break;
    chunks.push({ type, data: png.subarray(at + 8, end) });
    at = end + 4;
  }
  return chunks;
}

export const isText = ({ type }: Chunk): boolean => TEXT.includes(type);
export const keyword = (chunk: Chunk): string =>
  isText(chunk) ? ascii(chunk.data, 0, 80).split('\0')[0]! : '';

/** Colour and text chunks, less previews and what is kept as EXIF, XMP or IPTC. */
export const chunksToKeep = (chunks: Chunk[]): Chunk[] =>
  chunks
    .filter((chunk) => [...TEXT, ...COLOUR].includes(chunk.type))
    .filter((chunk) => !NOT_AS_TEXT.test(keyword(chunk)))
    .map(({ type, data }) => ({ type, data: new Uint8Array(data) }));

/** Metadata in hexadecimal text, as ImageMagick, GIMP and darktable write it. */
export function rawProfile(chunks: Chunk[], ...kinds: string[]): Uint8Array | undefined {
  const chunk = chunks.find((c) => kinds.some((kind) => keyword(c) === `Raw profile type ${kind}`));
  if (!chunk || chunk.type === 'iTXt') return undefined;
  const body = chunk.data.subarray(keyword(chunk).length + 1);
  const out = new Uint8Array(LARGEST_RAW_PROFILE);
  const text = ascii(chunk.type === 'zTXt' ? unzlibSync(body.subarray(1), { out }) : body);
  const pairs = text.replace(/^\s*\S+\s+\d+/, '').match(/[0-9a-f]{2}/gi) ?? [];
  return Uint8Array.from(pairs, (pair) => parseInt(pair, 16));
}

/** An ICC profile that says what the colour chunks say, unless they say sRGB. */
export function profileFromChunks(chunks: Chunk[], grey: boolean): Uint8Array | undefined {
  const find = (type: string): Uint8Array | undefined => chunks.find((c) => c.type === type)?.data;
  const cicp = find('cICP');
  if (cicp) return cicpProfile(cicp[0]!, cicp[1]!, grey);
  if (find('sRGB')) return undefined;
  const fractions = (type: string, count: number): number[] | undefined => {
    const data = find(type);
    if (data?.length !== 4 * count) return undefined;
    return Array.from({ length: count }, (_, i) => viewOf(data).getUint32(4 * i) / 1e5);
  };
  const gamma = fractions('gAMA', 1)?.[0] || 1 / 2.2;
  const primaries = (fractions('cHRM', 8) as Primaries | undefined) ?? SRGB_PRIMARIES;
  // Encoders write a gamma of 1/2.2 to mean sRGB.
  const usualCurve = Math.abs(gamma - 1 / 2.2) < 0.005;
  if (usualCurve && primaries.every((v, i) => Math.abs(v - SRGB_PRIMARIES[i]!) < 0.002)) return;
  return makeProfile(primaries, usualCurve ? srgbCurve : (v) => v ** (1 / gamma), grey);
}

export function pngWithChunks(png: Uint8Array, chunks: Chunk[]): Bytes {
  const added = chunks.flatMap(({ type, data }) => {
    const body = concat(utf8(type), data);
    return [bigEndian32(data.length), body, bigEndian32(CRC32.buf(body))];
  });
  return concat(png.subarray(0, AFTER_HEADER), ...added, png.subarray(AFTER_HEADER));
}
