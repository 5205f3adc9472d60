/**
 * The second JPEG that tells an HDR screen how much brighter to show each part of a photo. It is
 * carried as it is: libvips would encode it again, and knows Android's kind but not Apple's.
 */
import { ascii, concat, utf8, viewOf, type Bytes } from '../bytes.ts';
import { readDirectory, writeTiff } from './ifd.ts';
import { jpegWithSegments, MARKER, readHead, XMP_SIGNATURE, type Segment } from './jpeg.ts';
import { withDescription } from './xmp.ts';

export interface GainMap {
  jpeg: Uint8Array;
  /** How the main picture announced it: by Adobe's XMP, and by ISO 21496-1's segment. */
  inXmp: boolean;
  iso: Segment[];
}

const MPF = 'MPF\0';
const [MPF_VERSION, MPF_COUNT, MPF_ENTRIES] = [0xb000, 0xb001, 0xb002];
const ENTRY = 16;
const PRIMARY_PICTURE = 0x030000;

const isIndex = ({ marker, data }: Segment): boolean =>
  marker === MARKER.app2 && ascii(data, 0, 4) === MPF;
const isIso = ({ marker, data }: Segment): boolean =>
  marker === MARKER.app2 && /^urn:iso.*21496/.test(ascii(data, 0, 32));
const inXmp =
  (pattern: RegExp) =>
  ({ marker, data }: Segment): boolean =>
    marker === MARKER.exifOrXmp &&
    ascii(data, 0, XMP_SIGNATURE.length) === XMP_SIGNATURE &&
    pattern.test(ascii(data));

/** Whether a picture is a gain map, or says that it has one. */
export const describesGain = (segment: Segment): boolean =>
  isIso(segment) || inXmp(/hdrgm:|gainmap/i)(segment);

/** The pictures after the first, as the file's index lists them. */
export function furtherPictures(file: Uint8Array, segments: Segment[]): Uint8Array[] {
  const index = segments.find(isIndex)?.data.subarray(MPF.length);
  const entries = index && readDirectory(index).fields.get(MPF_ENTRIES)?.value;
  if (!entries) return [];
  const [view, little] = [viewOf(entries), index[0] === 0x49];
  return Array.from({ length: Math.floor(entries.length / ENTRY) - 1 }, (_, i) => {
    const start = index.byteOffset - file.byteOffset + view.getUint32(ENTRY * (i + 1) + 8, little);
    return file.subarray(start, start + view.getUint32(ENTRY * (i + 1) + 4, little));
  });
}

export function findGainMap(pictures: Uint8Array[], segments: Segment[]): GainMap | undefined {
  const jpeg = pictures.find((picture) => readHead(picture).segments.some(describesGain));
  const iso = segments
    .filter(isIso)
    .map(({ marker, data }) => ({ marker, data: new Uint8Array(data) }));
  return jpeg && { jpeg: new Uint8Array(jpeg), inXmp: segments.some(inXmp(/hdrgm:Version/)), iso };
}

/** New pixels, or the old ones, with only those of the map's segments that say how to apply it. */
export function withGainSegments(pixels: Uint8Array, map: Uint8Array): Bytes {
  const { segments, scan } = readHead(pixels);
  const needed = segments.filter(({ marker }) => marker <= MARKER.jfif || marker === MARKER.adobe);
  const described = readHead(map).segments.filter(
    (s) => describesGain(s) || s.marker === MARKER.app2,
  );
  return jpegWithSegments(
    concat(pixels.subarray(0, 2), scan),
    [...described, ...needed].toSorted(
      (a, b) => Number(b.marker === MARKER.jfif) - Number(a.marker === MARKER.jfif),
    ),
  );
}

const item = (attributes: string): string =>
  `<rdf:li rdf:parseType="Resource"><Container:Item Item:Mime="image/jpeg" ${attributes}/></rdf:li>`;

export function xmpWithGainMap(xmp: string | undefined, map: GainMap): string | undefined {
  if (!map.inXmp) return xmp;
  const container = 'http://ns.google.com/photos/1.0/container/';
  return withDescription(
    xmp,
    `xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" xmlns:Container="${container}" xmlns:Item="${container}item/" hdrgm:Version="1.0"`,
    `<Container:Directory><rdf:Seq>${item('Item:Semantic="Primary"')}${item(`Item:Semantic="GainMap" Item:Length="${map.jpeg.length}"`)}</rdf:Seq></Container:Directory>`,
  );
}

/** Puts `segments` into a JPEG, and the map after it. */
export function jpegWithGainMap(jpeg: Uint8Array, segments: Segment[], map: GainMap): Bytes {
  const entries = new Uint8Array(2 * ENTRY);
  const fields = new Map([
    [MPF_VERSION, { type: 7, value: utf8('0100') }],
    [MPF_COUNT, { type: 4, value: Uint8Array.of(2, 0, 0, 0) }],
    [MPF_ENTRIES, { type: 7, value: entries }],
  ]);
  const data = concat(utf8(MPF), writeTiff({ fields, children: new Map() }, false));
  const main = jpegWithSegments(jpeg, [...segments, ...map.iso, { marker: MARKER.app2, data }]);
  // The entries end the index, and give each picture's kind, length and offset from the index.
  const index = readHead(main).segments.find(isIndex)!.data.subarray(MPF.length);
  const view = viewOf(index.subarray(-entries.length));
  [PRIMARY_PICTURE, main.length, 0, 0, 0, map.jpeg.length, main.length - index.byteOffset].forEach(
    (value, i) => view.setUint32(4 * i, value),
  );
  return concat(main, map.jpeg);
}
