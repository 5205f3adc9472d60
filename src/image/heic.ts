/** HEIC's pixels, from libheif: libvips's WASM build reads the container but has no HEVC. */
import type { Raster } from './raster.ts';

interface Plane {
  data: Uint8Array;
  stride: number;
  width: number;
  height: number;
}

export async function decodeHeic(
  bytes: Uint8Array,
  wasmBinary: Uint8Array,
  bands: number,
  bits: number,
): Promise<Raster> {
  const { default: start } = await import('libheif-js/libheif-wasm/libheif.js');
  // An instance for each file: dropping it is the only way to give its memory back.
  const heif = start({ wasmBinary, printErr: () => {} });
  const context = heif.heif_context_alloc();
  const read = heif.heif_context_read_from_memory(context, bytes);
  if (read.code !== heif.heif_error_code.heif_error_Ok) throw new Error(String(read.message));
  const handle = heif.heif_js_context_get_primary_image_handle(context);
  const deep = bits > 8;
  const layouts = deep ? (['RRGGBB_LE', 'RRGGBBAA_LE'] as const) : (['RGB', 'RGBA'] as const);
  const alpha = bands % 2 === 0;
  const decoded = await heif.heif_js_decode_image2(
    handle,
    heif.heif_colorspace.heif_colorspace_RGB,
    heif.heif_chroma[`heif_chroma_interleaved_${layouts[alpha ? 1 : 0]}`],
  );
  if (!decoded?.channels) throw new Error(String(decoded?.message));
  // libheif leaves a tile that it can't decode blank, and only notes a warning.
  if (heif._heif_image_get_decoding_warnings(decoded.image.$$.ptr, 0, 0, 0) > 0) {
    throw new Error('part of the picture is missing');
  }
  const { data: padded, stride, width, height } = decoded.channels[0] as Plane;
  const row = width * (alpha ? 4 : 3) * (deep ? 2 : 1);
  const packed = new Uint8Array(row * height);
  for (let y = 0; y < height; y++)
    packed.set(padded.subarray(y * stride, y * stride + row), y * row);
  const data = deep ? new Uint16Array(packed.buffer).map((v) => v << (16 - bits)) : packed;
  return { width, height, bands: alpha ? 4 : 3, data, white: deep ? 65535 : 255 };
}
