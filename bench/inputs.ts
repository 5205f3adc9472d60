/** Test photos of any size: a sample, mirrored over the area, with simulated camera noise. */
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codecs, openPicture } from '../src/node/files.ts';
import { positions } from '../src/denoise/source.ts';
import type { OutputFormat } from '../src/image/formats.ts';
import type { Raster } from '../src/image/raster.ts';
import { barePicture, writePicture } from '../src/image/write.ts';
import { withCameraNoise } from '../src/noise/grain.ts';

export const FOLDER: string = mkdtempSync(join(tmpdir(), 'degrain-bench-'));
process.on('exit', () => rmSync(FOLDER, { recursive: true }));

export async function photoPixels(megapixels: number, noisy: boolean): Promise<Raster> {
  const { raster: clean } = await openPicture('public/samples/coffee.png');
  const sample = noisy ? withCameraNoise(clean) : clean;
  const width = Math.round(Math.sqrt((megapixels * 4e6) / 3));
  const height = Math.round((megapixels * 1e6) / width);
  const data = new Uint8Array(width * height * 3);
  const columns = positions(0, width, sample.width);
  let to = 0;
  for (const y of positions(0, height, sample.height)) {
    for (const x of columns)
      for (let c = 0; c < 3; c++) data[to++] = sample.data[3 * (y * sample.width + x) + c]!;
  }
  return { width, height, bands: 3, white: 255, data };
}

export async function photoFile(
  megapixels: number,
  format: OutputFormat = 'jpeg',
): Promise<string> {
  const path = join(FOLDER, `${megapixels}mp.${format}`);
  if (!existsSync(path)) {
    writeFileSync(
      path,
      writePicture((await codecs()).vips, barePicture(await photoPixels(megapixels, true)), {
        format,
        quality: 92,
      }),
    );
  }
  return path;
}
