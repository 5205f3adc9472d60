/** A file's pixels, upright and in grey or RGB, with the metadata blocks that libvips finds. */
import { DegrainError, explained, rawText } from '../errors.ts';
import { decodeBmp } from './bmp.ts';
import { checkPictureSize, type InputFormat } from './formats.ts';
import { checkHeader, tiffHasAlpha } from './header.ts';
import { decodeHeic } from './heic.ts';
import { withGainSegments, type GainMap } from './metadata/gain-map.ts';
import { withoutStrayBytes } from './metadata/jpeg.ts';
import type { Raster, Samples } from './raster.ts';
import { samplesOf, sourceOf } from './streams.ts';
import { scoped, type Codecs, type VipsImage, type VipsModule } from './vips.ts';

interface Header {
  bands: number;
  bits: number;
  pages: number;
  /** EXIF's, as it was before the pixels were turned. */
  orientation: number;
  blocks: Partial<Record<'icc-profile' | 'exif' | 'xmp' | 'iptc', Uint8Array>>;
  resolution?: [number, number];
  notices: string[];
}

export interface Decoded extends Header {
  raster: Raster;
  channels?: Raster;
}

const BITS: Record<string, number> = { uchar: 8, ushort: 16, float: 32 };
/** libjpeg's complaints about files that are whole. Any other means that pixels are missing. */
const HARMLESS =
  /extraneous bytes before marker 0xd9|Invalid SOS parameters|unknown JFIF revision|Unknown Adobe color/i;

const has = (image: VipsImage, field: string): boolean => image.getTypeof(field) !== 0;
const integer = (image: VipsImage, field: string): number =>
  has(image, field) ? image.getInt(field) : 1;

function open(
  vips: VipsModule,
  bytes: Uint8Array,
  format: InputFormat,
  fail_on: string,
): VipsImage {
  const { Image } = vips;
  const options = { fail_on, access: 'sequential' };
  const source = sourceOf(vips, bytes);
  if (format === 'jpeg') return Image.jpegloadSource(source, { ...options, unlimited: true });
  if (format === 'png') return Image.pngloadSource(source, options);
  if (format === 'webp') return Image.webploadSource(source, options);
  if (format === 'tiff') return Image.tiffloadSource(source, { ...options, unlimited: true });
  return Image.heifloadSource(source, { ...options, unlimited: true });
}

/** Converts what the networks can't take, and says so. */
function toGreyOrRgb(image: VipsImage, notices: string[]): VipsImage {
  const depth = image.format === 'ushort' ? 16 : 8;
  if (image.interpretation === 'cmyk') {
    const own = has(image, 'icc-profile-data');
    notices.push(`Converted from CMYK to sRGB through ${own ? 'its own' : 'a standard'} profile.`);
    const options = { embedded: true, input_profile: 'cmyk', black_point_compensation: true };
    return image.iccTransform('srgb', { ...options, depth });
  }
  if (image.interpretation.startsWith('lab')) {
    notices.push('Converted from Lab to sRGB.');
    const converted = image.colourspace(image.format === 'short' ? 'rgb16' : 'srgb').copy();
    converted.remove('icc-profile-data');
    return converted;
  }
  if (!(image.format in BITS)) {
    throw new DegrainError(
      'unsupported',
      'its samples are signed or 32-bit integers. Save it as 16-bit or as float.',
    );
  }
  return image;
}

function readHeader(opened: VipsImage, format: InputFormat): [Header, VipsImage] {
  checkPictureSize(opened, (opened.bands * (BITS[opened.format] ?? 16)) / 8);
  const notices: string[] = [];
  const image = toGreyOrRgb(opened, notices);
  const blocks: Header['blocks'] = {};
  for (const name of ['icc-profile', 'exif', 'xmp', 'iptc'] as const) {
    if (has(image, `${name}-data`)) blocks[name] = image.getBlob(`${name}-data`).slice();
  }
  const isHeif = format === 'heic' || format === 'avif';
  const bits = isHeif ? integer(image, 'bits-per-sample') : BITS[image.format]!;
  const pages = integer(image, 'n-pages');
  const orientation = integer(image, 'orientation');
  const resolution: [number, number] = [image.xres, image.yres];
  return [{ bands: image.bands, bits, pages, orientation, blocks, resolution, notices }, image];
}

/** Floating-point files usually put white at 1, but scientific tools keep their integers' scale. */
function whiteOf(data: Samples): number {
  if (!(data instanceof Float32Array)) return data instanceof Uint8Array ? 255 : 65535;
  let [largest, bright] = [0, 0];
  for (let i = 0; i < data.length; i++) {
    const value = data[i]!;
    if (!Number.isFinite(value))
      throw new DegrainError('damaged', 'some of its samples are infinite or not numbers.');
    if (value > largest) largest = value;
    if (value > 4) bright++;
  }
  return bright < data.length / 2 ? 1 : largest < 384 ? 255 : Math.max(largest, 65535);
}

function rasterOf(vips: VipsModule, image: VipsImage): Raster {
  const data = samplesOf(vips, image);
  return {
    width: image.width,
    height: image.height,
    bands: image.bands,
    data,
    white: whiteOf(data),
  };
}

function decodeWithVips(
  vips: VipsModule,
  bytes: Uint8Array,
  format: InputFormat,
  failOn: string,
): Decoded {
  return scoped(vips, () => {
    const [header, image] = readHeader(open(vips, bytes, format, failOn), format);
    const { orientation } = header;
    const upright = orientation > 1 ? image.copyMemory().autorot() : image;
    if (orientation > 4) header.resolution?.reverse();
    const colours = ['b-w', 'grey16'].includes(image.interpretation) ? 1 : 3;
    const alpha = image.bands > colours && (format !== 'tiff' || tiffHasAlpha(bytes));
    const bands = Math.min(image.bands, colours + (alpha ? 1 : 0));
    if (bands === image.bands) return { ...header, raster: rasterOf(vips, upright) };
    const whole = upright.copyMemory();
    const raster = rasterOf(vips, whole.extractBand(0, { n: bands }));
    const channels = rasterOf(vips, whole.extractBand(bands, { n: image.bands - bands }));
    return { ...header, raster, channels };
  });
}

function decodeJpeg(vips: VipsModule, file: Uint8Array): Decoded {
  // libjpeg reports only its first complaint, so one about padding would hide a real fault.
  const bytes = withoutStrayBytes(file);
  try {
    return decodeWithVips(vips, bytes, 'jpeg', 'warning');
  } catch (error) {
    if (!HARMLESS.test(rawText(error))) throw error;
    const decoded = decodeWithVips(vips, bytes, 'jpeg', 'error');
    decoded.notices.push('The file strays from the JPEG standard. Check that it looks whole.');
    return decoded;
  }
}

/** Turned as its picture was, and without metadata of its own. Nothing if it is damaged. */
export function uprightGainMap(
  vips: VipsModule,
  map: GainMap,
  orientation: number,
): GainMap | undefined {
  try {
    const pixels = scoped(vips, () => {
      const image = open(vips, map.jpeg, 'jpeg', 'warning');
      checkPictureSize(image, image.bands);
      const whole = image.copyMemory();
      if (orientation < 2) return map.jpeg;
      whole.setInt('orientation', orientation);
      return whole.autorot().jpegsaveBuffer({ Q: 95, keep: 'none' });
    });
    return { ...map, jpeg: withGainSegments(pixels, map.jpeg) };
  } catch (error) {
    if (explained(error).code === 'memory') throw error;
    return undefined;
  }
}

export async function decode(
  codecs: Codecs,
  bytes: Uint8Array,
  format: InputFormat,
): Promise<Decoded> {
  const { vips } = codecs;
  checkHeader(bytes, format);
  if (format === 'jpeg') return decodeJpeg(vips, bytes);
  if (format === 'bmp') {
    const raster = decodeBmp(bytes);
    return {
      raster,
      bands: raster.bands,
      bits: 8 * raster.data.BYTES_PER_ELEMENT,
      pages: 1,
      orientation: 1,
      blocks: {},
      notices: [],
    };
  }
  let decoded: Decoded;
  if (format === 'heic') {
    const [header] = scoped(vips, () => readHeader(open(vips, bytes, format, 'error'), format));
    const raster = await decodeHeic(bytes, await codecs.heifBinary(), header.bands, header.bits);
    decoded = { ...header, raster };
  } else decoded = decodeWithVips(vips, bytes, format, 'error');

  // 10 and 12 bits arrive in the top of 16. Fill the rest, so that white is white.
  const { bits, raster } = decoded;
  if (bits > 8 && bits < 16) {
    for (let i = 0; i < raster.data.length; i++) raster.data[i]! |= raster.data[i]! >> bits;
  }
  return decoded;
}
