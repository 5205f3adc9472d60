/** What fp16 costs in PSNR, on the browser's own WebGPU kernels. */
import { join } from 'node:path';
import { listFolder } from '../src/cli/inputs.ts';
import { openLab, openPicture } from '../src/cli/platform.ts';
import type { Runner } from '../src/denoise/runner.ts';
import { casesOf, evaluate } from '../src/experiment/evaluate.ts';
import { around, toFloat, toIntegers, type Raster } from '../src/image/raster.ts';
import { DEFAULT_NOISE } from '../src/noise/spec.ts';
import { hasVulkan, startDawn } from '../test/support/dawn.ts';
import { row } from './report.ts';

/** A software adapter is too slow for whole sets. */
const [PICTURES, SIDE] = [6, 128];
const SETS = { gaussian: ['cbsd68', 'set12'], photo: ['cc15', 'sidd-scene7'] };

export async function precision(): Promise<void> {
  const root = process.env['DEGRAIN_EVAL'];
  if (!root || !hasVulkan)
    return console.log('| fp16 | not run | | set DEGRAIN_EVAL and VK_DRIVER_FILES |');
  const [lab, { sessions }] = [
    await openLab('public/models', 'auto'),
    await startDawn('public/models'),
  ];
  const half: Runner = {
    run: (task) =>
      task.role === 'sigma' ? lab.runner.run(task) : sessions.run(task, 'webgpu-f16'),
    tileSide: () => 256,
  };
  for (const { id, noise } of lab.models) {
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
      const psnr = async (runner: Runner): Promise<number> =>
        (await evaluate({ ...lab, runner }, cases, read, { model: id, noise: DEFAULT_NOISE })).psnr;
      row(
        `PSNR lost to fp16, ${id} on ${set}`,
        (await psnr(lab.runner)) - (await psnr(half)),
        ' dB',
        { atMost: 0.02 },
      );
    }
  }
}
