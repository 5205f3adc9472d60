/** A file's pixels, upright and in grey or RGB, with the metadata blocks that libvips finds. */
import { messageOf, Refusal } from '../errors.ts';
import { decodeBmp } from './bmp.ts';
import { checkPictureSize, type InputFormat } from './formats.ts';
import { decodeHeic } from './heic.ts';
import { withoutStrayBytes } from './metadata/jpeg.ts';
import type { Raster, Samples } from './raster.ts';
import { scoped, type Codecs, type VipsImage, type VipsModule } from './vips.ts';

interface Header {
  bands: number;
  bits: number;
  pages: number;
  blocks: Partial<Record<'icc-profile' | 'exif' | 'xmp' | 'iptc', Uint8Array>>;
  resolution?: [number, number];
  notices: string[];
}

export interface Decoded extends Header {
  raster: Raster;
}

const BITS: Record<string, number> = { uchar: 8, ushort: 16, float: 32, double: 32 };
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
  if (format === 'jpeg') return Image.jpegloadBuffer(bytes, { ...options, unlimited: true });
  if (format === 'png') return Image.pngloadBuffer(bytes, options);
  if (format === 'webp') return Image.webploadBuffer(bytes, options);
  if (format === 'tiff') return Image.tiffloadBuffer(bytes, { ...options, unlimited: true });
  return Image.heifloadBuffer(bytes, { ...options, unlimited: true });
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
    throw new Refusal('its samples are signed or 32-bit integers. Save it as 16-bit or as float.');
  }
  const most = ['b-w', 'grey16'].includes(image.interpretation) ? 2 : 4;
  if (image.bands > most) notices.push('Extra channels beyond alpha are not kept.');
  if (image.format === 'double') notices.push('Reduced from 64-bit to 32-bit floating point.');
  const kept = image.bands > most ? image.extractBand(0, { n: most }) : image;
  return image.format === 'double' ? kept.cast('float') : kept;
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
  const resolution: [number, number] = [image.xres, image.yres];
  return [{ bands: image.bands, bits, pages, blocks, resolution, notices }, image];
}

/** Floating-point files usually put white at 1, but scientific tools keep their integers' scale. */
function whiteOf(data: Samples): number {
  if (!(data instanceof Float32Array)) return data instanceof Uint8Array ? 255 : 65535;
  let [largest, bright] = [0, 0];
  for (let i = 0; i < data.length; i++) {
    const value = data[i]!;
    if (!Number.isFinite(value))
      throw new Refusal('some of its samples are infinite or not numbers.');
    if (value > largest) largest = value;
    if (value > 4) bright++;
  }
  return bright < data.length / 2 ? 1 : largest < 384 ? 255 : Math.max(largest, 65535);
}

function decodeWithVips(
  vips: VipsModule,
  bytes: Uint8Array,
  format: InputFormat,
  failOn: string,
): Decoded {
  return scoped(vips, () => {
    const [header, image] = readHeader(open(vips, bytes, format, failOn), format);
    const orientation = integer(image, 'orientation');
    const upright = orientation > 1 ? image.copyMemory().autorot() : image;
    if (orientation > 4) header.resolution?.reverse();
    const data = upright.writeToMemory() as Samples;
    const { width, height, bands } = upright;
    return { ...header, raster: { width, height, bands, data, white: whiteOf(data) } };
  });
}

function decodeJpeg(vips: VipsModule, file: Uint8Array): Decoded {
  // libjpeg reports only its first complaint, so one about padding would hide a real fault.
  const bytes = withoutStrayBytes(file);
  try {
    return decodeWithVips(vips, bytes, 'jpeg', 'warning');
  } catch (error) {
    if (!HARMLESS.test(messageOf(error))) throw error;
    const decoded = decodeWithVips(vips, bytes, 'jpeg', 'error');
    decoded.notices.push('The file strays from the JPEG standard. Check that it looks whole.');
    return decoded;
  }
}

export async function decode(
  codecs: Codecs,
  bytes: Uint8Array,
  format: InputFormat,
): Promise<Decoded> {
  const { vips } = codecs;
  if (format === 'jpeg') return decodeJpeg(vips, bytes);
  if (format === 'bmp') {
    const raster = await decodeBmp(bytes);
    return { raster, bands: raster.bands, bits: 8, pages: 1, blocks: {}, notices: [] };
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
