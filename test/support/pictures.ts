import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codecs, openPicture } from '../../src/node/files.ts';
import { naming } from '../../src/errors.ts';
import type { SaveOptions } from '../../src/image/formats.ts';
import { floatRaster, toIntegers, type Raster } from '../../src/image/raster.ts';
import { readPicture } from '../../src/image/read.ts';
import { barePicture, writePicture } from '../../src/image/write.ts';
import { Random } from '../../src/noise/random.ts';
import { available, scratch } from './paths.ts';

/** Soft colour waves and hard-edged discs, with Gaussian noise of σ `sigma` on the colour. */
export function scene(
  width: number,
  height: number,
  { bands = 3, sigma = 0, bits = 8 } = {},
): Raster {
  const raster = floatRaster({ width, height }, bands);
  const random = new Random(7);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const disc = Math.hypot((x % 70) - 35, (y % 58) - 29) < 17 ? 0.22 : 0;
      for (let c = 0; c < bands; c++) {
        raster.data[i++] =
          bands % 2 === 0 && c === bands - 1
            ? ((x * 7 + y * 3) % 64) / 63
            : 0.4 +
              0.18 * Math.sin(x / 31 + c) * Math.cos(y / 23 - c) +
              disc +
              (sigma && (sigma / 255) * random.normal());
      }
    }
  }
  return bits === 32 ? raster : toIntegers(raster, bits as 8 | 16);
}

export const encode = async (raster: Raster, options: SaveOptions = {}) =>
  writePicture((await codecs()).vips, barePicture(raster), options);

export const decode = async (bytes: Uint8Array, name = 'file') =>
  naming(name, async () => readPicture(await codecs(), bytes));

export const resave = async (path: string, options: SaveOptions = {}) =>
  onDisk(writePicture((await codecs()).vips, await openPicture(path), options), 'out');

export function onDisk(bytes: Uint8Array | string, name: string, folder = scratch()) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>) {
  let largest = a.length === b.length ? 0 : Infinity;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
  return largest;
}

/** ExifTool is the independent reader. CI always has it. */
export const hasExiftool = available(spawnSync('exiftool', ['-ver']).status === 0);

export const tagsOf = (path: string): Record<string, any> =>
  JSON.parse(execFileSync('exiftool', ['-j', '-n', '-a', '-G1', path], { encoding: 'utf8' }))[0];

export const setTags = (path: string, ...tags: string[]) =>
  execFileSync('exiftool', ['-q', '-n', '-m', '-overwrite_original', ...tags, path]);
