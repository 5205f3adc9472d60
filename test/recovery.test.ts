/** Faults that no browser can be made to produce on demand, injected under the real engine. */
import { expect, test } from 'vitest';
import { openLab } from '../src/cli/platform.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import { Engine } from '../src/denoise/engine.ts';
import type { Task } from '../src/denoise/runner.ts';
import type { Mode } from '../src/denoise/sessions.ts';
import { MODELS } from './support/paths.ts';
import { largestDifference, scene } from './support/pictures.ts';

const lab = await openLab(MODELS, 'auto');
const noisy = scene(600, 400, { sigma: 20 });
const expected = await new Denoiser(lab.runner, lab.models, noisy).denoise({ model: 'vdn-photo' });

async function withFault(
  fault: (output: Float32Array, mode: Mode, task: Task) => unknown,
  raster = noisy,
) {
  const notices: string[] = [];
  const engine = new Engine({
    modes: ['webgpu-f16', 'webgpu', 'cpu'],
    notify: (_, notice) => notices.push(notice),
    start: async () => ({
      close() {},
      async run(task, mode) {
        const output = await lab.runner.run(task);
        fault(output, mode, task);
        return output;
      },
    }),
  });
  const { data } = await new Denoiser(engine, lab.models, raster).denoise({ model: 'vdn-photo' });
  if (raster === noisy) expect(largestDifference(data, expected.data)).toBeLessThanOrEqual(1);
  return { mode: engine.mode, notices: notices.join('\n') };
}

const raise = (message: string) => {
  throw new Error(message);
};

test('a sound GPU is used without a word', async () => {
  expect(await withFault(() => {})).toEqual({ mode: 'webgpu-f16', notices: '' });
});

test('a GPU that is silently wrong is never used', async () => {
  const outcome = await withFault((output, mode) => mode !== 'cpu' && (output[5] += 0.02));
  expect(outcome).toEqual({
    mode: 'cpu',
    notices: expect.stringMatching(/differed from the CPU's/),
  });
});

test('an overflow in fp16 moves the job to fp32', async () => {
  const outcome = await withFault(
    (output, mode, { tile }) => mode === 'webgpu-f16' && tile.width > 32 && (output[9] = Infinity),
  );
  expect(outcome).toEqual({ mode: 'webgpu', notices: expect.stringMatching(/not numbers/) });
});

test('a 16-bit picture never runs in fp16', async () => {
  const modes = new Set();
  await withFault((_, mode) => modes.add(mode), scene(64, 64, { bits: 16 }));
  expect(modes).toEqual(new Set(['webgpu', 'cpu']));
});

test('a failed allocation makes tiles smaller', async () => {
  const outcome = await withFault(
    (_, __, { tile }) => tile.width > 300 && raise('failed to call OrtRun(). std::bad_alloc'),
  );
  expect(outcome).toEqual({ mode: 'webgpu-f16', notices: expect.stringMatching(/smaller tiles/) });
});

test('a fault on every back end ends the job with a message', async () => {
  await expect(withFault((output) => output.fill(NaN))).rejects.toThrow('VDN Photo could not run');
  await expect(withFault(() => raise('broken'))).rejects.toThrow('could not run: broken');
});
