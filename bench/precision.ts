/** What int8 costs in PSNR, and fp16 on the browser's own WebGPU kernels. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listFolder } from '../src/cli/inputs.ts';
import { CPU, GPU_FP16 } from '../src/denoise/backend.ts';
import { DEFAULT_MODEL } from '../src/denoise/catalogue.ts';
import type { TileRunner } from '../src/denoise/runner.ts';
import { casesOf, evaluate } from '../src/experiment/evaluate.ts';
import { around, toFloat, toIntegers, type Raster } from '../src/image/raster.ts';
import { openPicture } from '../src/node/files.ts';
import { platformFor } from '../src/node/runtimes.ts';
import { openServices } from '../src/node/services.ts';
import { DEFAULT_NOISE } from '../src/noise/spec.ts';
import { hasVulkan, startDawn } from '../test/support/dawn.ts';
import { casesIn, reader } from '../test/support/evaluation.ts';
import { row } from './report.ts';

/** A software adapter is too slow for whole sets. */
const [PICTURES, SIDE] = [6, 128];
const SETS = { gaussian: ['cbsd68', 'set12'], photo: ['cc15', 'sidd-scene7'] };

export async function integers(): Promise<void> {
  const services = await openServices('auto', console.error, 'public/models');
  const store = {
    file: (name: string) => readFile(join('public/models', name)),
    checkpoint: async () => undefined,
  };
  const backend = await platformFor('auto', store, console.error).start('cpu');
  const floats: TileRunner = { run: (task) => backend.run(task, CPU), tileSide: () => 1024 };
  const trials = [['cc15'], ['sidd-scene7'], ['cbsd68', 25], ['cbsd68', 0]] as const;
  for (const [set, sigma] of trials) {
    const noise = sigma === undefined ? undefined : { ...DEFAULT_NOISE, sigma, clip: true };
    const psnr = async (runner: TileRunner): Promise<number> =>
      (
        await evaluate({ ...services, runner }, casesIn(set), reader(set), {
          model: DEFAULT_MODEL,
          noise,
        })
      ).psnr;
    const [full, rounded] = [await psnr(floats), await psnr(services.runner)];
    const name = `PSNR lost to int8 on ${set}${noise ? `, σ ${sigma}` : ''}`;
    row(name, full - rounded, ' dB', { atMost: 0.05 }, `${rounded.toFixed(2)} dB`);
  }
}

export async function precision(): Promise<void> {
  const root = process.env['DEGRAIN_EVAL'];
  if (!root || !hasVulkan)
    return console.log('| fp16 | not run | | set DEGRAIN_EVAL and VK_DRIVER_FILES |');
  const [services, { backend }] = [
    await openServices('auto', console.error, 'public/models'),
    await startDawn('public/models'),
  ];
  const half: TileRunner = {
    run: (task) =>
      task.role === 'sigma' ? services.runner.run(task) : backend.run(task, GPU_FP16),
    tileSide: () => 256,
  };
  for (const { id, noise } of services.models) {
    for (const set of SETS[noise!]) {
      const all = casesOf(listFolder(join(root, set)));
      const cases = Array.from(
        { length: PICTURES },
        (_, i) => all[Math.floor((i * all.length) / PICTURES)]!,
      );
      const read = async (path: string): Promise<Raster> => {
        const { raster } = await openPicture(join(root, set, path));
        return toIntegers(toFloat(raster, around(raster, SIDE)), 8);
      };
      const psnr = async (runner: TileRunner): Promise<number> =>
        (await evaluate({ ...services, runner }, cases, read, { model: id, noise: DEFAULT_NOISE }))
          .psnr;
      row(
        `PSNR lost to fp16, ${id} on ${set}`,
        (await psnr(services.runner)) - (await psnr(half)),
        ' dB',
        { atMost: 0.02 },
      );
    }
  }
}
