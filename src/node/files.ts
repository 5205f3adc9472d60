/** The codecs, in this process. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import Vips from 'wasm-vips';
import type { Files } from '../denoise/file.ts';
import { DegrainError, explained, naming } from '../errors.ts';
import { checkFileSize } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { readPicture } from '../image/read.ts';
import { startVips, type Codecs } from '../image/vips.ts';
import { throughJpeg, writePicture } from '../image/write.ts';
import { readWithin } from './disk.ts';

const require = createRequire(import.meta.url);
let started: Promise<Codecs> | undefined;

export function codecs(): Promise<Codecs> {
  // Their threads would inherit the flag, fail, and be waited for without end.
  if (process.execArgv.some((flag) => flag.startsWith('--input-type')))
    throw new DegrainError(
      'settings',
      "The codecs can't start under --input-type. Run the script from a file.",
    );
  return (started ??= startVips(Vips).then((vips) => ({
    vips,
    heifBinary: () => readFile(require.resolve('libheif-js/libheif-wasm/libheif.wasm')),
    rawBinary: () => readFile(require.resolve('libraw-wasm/dist/libraw.wasm')),
  })));
}

/** Codecs that run out of memory are replaced. New ones have more room, so they get one try. */
export async function withCodecs<T>(
  task: (codecs: Codecs) => T | Promise<T>,
  again = true,
): Promise<T> {
  try {
    return await task(await codecs());
  } catch (error) {
    const fault = explained(error);
    if (fault.code === 'memory') started = undefined;
    if (fault.code === 'memory' && again) return withCodecs(task, false);
    throw fault;
  }
}

export const files: Files<Uint8Array> = {
  async read(bytes) {
    checkFileSize(bytes.length);
    return withCodecs((loaded) => readPicture(loaded, bytes));
  },
  write: (picture, options, finish = (raster) => raster) =>
    withCodecs(({ vips }) =>
      writePicture(vips, { ...picture, raster: finish(picture.raster) }, options),
    ),
  compress: (raster, quality) => withCodecs(({ vips }) => throughJpeg(vips, raster, quality)),
};

export async function openPicture(path: string): Promise<Picture> {
  const bytes = await readWithin(path, checkFileSize);
  return naming(path, () => files.read(bytes));
}
