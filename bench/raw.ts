/** RAW files: their quality beside LibRaw's own denoising, and their time beside a JPEG's. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LibRawSettings } from 'libraw-wasm';
import { DEFAULT_MODEL } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import { toFloat, toIntegers, type Raster } from '../src/image/raster.ts';
import { developed } from '../src/image/raw/develop.ts';
import { LibRaw } from '../src/image/raw/libraw.ts';
import { gainsOf } from '../src/image/raw/negative.ts';
import { processed } from '../src/image/raw/other-sensors.ts';
import { readSensor } from '../src/image/raw/sensor.ts';
import { compare } from '../src/metrics/metrics.ts';
import { codecs, files } from '../src/node/files.ts';
import { openServices } from '../src/node/services.ts';
import { casesIn, reader } from '../test/support/evaluation.ts';
import { shoot } from '../test/support/raw.ts';
import { degrain } from './command.ts';
import { FOLDER, photoFile, photoPixels } from './inputs.ts';
import { interleaved, row, seconds } from './report.ts';

/** Electrons at saturation: about ISO 1600, 6400 and 25600 on a small sensor. */
const WELLS = [2400, 600, 150];
const PHOTOS = 12;
const [AHD, DCB] = [3, 4];
const LIBRAW: LibRawSettings[] = [0, 1, 2].flatMap((fbddNoiserd) =>
  [0, 100, 200, 350, 600, 900, 1400, 2200].flatMap((threshold) =>
    [AHD, DCB].map((userQual) => ({ fbddNoiserd, threshold, userQual })),
  ),
);

export async function rawQuality(): Promise<void> {
  const { runner, models } = await openServices('auto', console.error, 'public/models');
  const denoise = (raster: Raster): Promise<Raster> =>
    new Denoiser(runner, models, raster).denoise({ model: DEFAULT_MODEL });
  const binary = await (await codecs()).rawBinary();
  for (const well of WELLS) {
    const sums = Array.from({ length: 2 + LIBRAW.length }, () => 0);
    for (const { clean } of casesIn('cbsd68').slice(0, PHOTOS)) {
      const odd = await reader('cbsd68')(clean!);
      // LibRaw's wavelets need even sides.
      const even = { x: 0, y: 0, width: odd.width & ~1, height: odd.height & ~1 };
      const photo = toIntegers(toFloat(odd, even), 8);
      const truth = developed((await files.read(shoot(photo, { pattern: 'linear' }))).raster);
      const file = shoot(photo, { well });
      const { raster } = await files.read(file);
      const { mosaic: _, ...plain } = raster;
      const library = await LibRaw.open(file, binary);
      const camera = library.camera();
      const byLibRaw = (more: LibRawSettings, keepNoise = false): Raster => {
        const sensor = keepNoise ? readSensor(library, camera) : undefined;
        const told = { process: (usual: LibRawSettings) => library.process({ ...usual, ...more }) };
        return { ...plain, data: processed(told, camera, sensor, gainsOf(camera)).data };
      };
      [
        await denoise(raster),
        await denoise(byLibRaw({ userQual: AHD }, true)),
        ...LIBRAW.map((settings) => byLibRaw(settings)),
      ].forEach((result, i) => (sums[i]! += compare(truth, developed(result)).psnr / PHOTOS));
    }
    const [ours, twoSteps, ...theirs] = sums as [number, number, ...number[]];
    const best = Math.max(...theirs);
    const at = `${well} electrons`;
    const against = (other: number): string => `${ours.toFixed(2)} against ${other.toFixed(2)} dB`;
    row(
      `RAW model over demosaicing first, ${at}`,
      ours - twoSteps,
      ' dB',
      { atLeast: 0.7 },
      against(twoSteps),
    );
    const settings = JSON.stringify(LIBRAW[theirs.indexOf(best)]);
    row(
      `RAW model over LibRaw's best, ${at}`,
      ours - best,
      ' dB',
      { atLeast: 3 },
      `${against(best)}; ${settings}`,
    );
  }
}

export async function rawFile(megapixels: number): Promise<string> {
  const path = join(FOLDER, `${megapixels}mp.dng`);
  writeFileSync(path, shoot(await photoPixels(megapixels, false), { well: 1000, orientation: 6 }));
  return path;
}

export async function rawSpeed(): Promise<void> {
  const [raw, jpeg] = [await rawFile(24), await photoFile(24)];
  const out = ['-o', `${FOLDER}/out/`, '--overwrite'];
  let peak = 0;
  const times = await interleaved({
    raw: () => seconds(() => (peak = degrain(raw, ...out))),
    jpeg: () => seconds(() => degrain(jpeg, ...out)),
  });
  const note = `${times.raw.toFixed(1)} s against ${times.jpeg.toFixed(1)} s`;
  row('RAW to DNG against JPEG to JPEG, 24 MP', times.raw / times.jpeg, '×', { atMost: 1.5 }, note);
  row('Peak memory, RAW to DNG, 24 MP', peak, ' GB', { atMost: 1.5 });
}
