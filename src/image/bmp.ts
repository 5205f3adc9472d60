import { viewOf } from './bytes.ts';
import { checkPictureSize, LIMITS } from './formats.ts';
import { isGrey, type Raster } from './raster.ts';

export async function decodeBmp(bytes: Uint8Array): Promise<Raster> {
  const header = viewOf(bytes);
  const [width, height] = [header.getInt32(18, true), Math.abs(header.getInt32(22, true))];
  if (header.getUint32(14, true) >= 40) checkPictureSize({ width, height }, 4);
  // bmp-ts is written for Node, and takes Buffer from the global scope.
  globalThis.Buffer ??= (await import('buffer')).Buffer;
  const { decode } = await import('bmp-ts');
  const { data: rgba, bitPP } = decode(Buffer.from(bytes), {
    toRGBA: true,
    maxResolutionInMP: LIMITS.megapixels,
  });
  // Most BMPs leave the fourth byte unused, at 0.
  const alphas = new Set<number>();
  for (let i = 3; bitPP >= 16 && i < rgba.length && alphas.size < 2; i += 4) alphas.add(rgba[i]!);
  const alpha = [...alphas].some((a) => a % 255 > 0) || alphas.size > 1;
  const grey = bitPP <= 8 && isGrey({ width, height, bands: 4, data: rgba, white: 255 });
  const bands = alpha ? 4 : grey ? 1 : 3;
  const data = new Uint8Array(width * height * bands);
  for (let from = 0, to = 0; to < data.length; from += 4) {
    for (let c = 0; c < bands; c++) data[to++] = rgba[from + c]!;
  }
  return { width, height, bands, data, white: 255 };
}
