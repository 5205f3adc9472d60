/** Faults that no browser can be made to produce on demand, injected under the real supervisor. */
import { expect, test } from 'vitest';
import { CPU, CPU_INT8, GPU, GPU_FP16, type Target } from '../src/denoise/backend.ts';
import { findModel } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import type { Task } from '../src/denoise/runner.ts';
import { Supervisor } from '../src/denoise/supervisor.ts';
import { denoise, services } from './support/denoising.ts';
import { largestDifference, scene } from './support/pictures.ts';

type Fault = (output: Float32Array, target: Target, task: Task) => unknown;

const noisy = scene(600, 400, { sigma: 20 });
const expected = await denoise(noisy);

function faulty(fault: Fault) {
  const notices: string[] = [];
  const supervisor = new Supervisor({
    gpu: { fp16: true, largestBuffer: 2 ** 30, memory: 700e6 },
    report: (_, notice) => notice && notices.push(notice),
    start: async () => ({
      close() {},
      async run(task, target) {
        const output = await services.runner.run(task);
        fault(output, target, task);
        return output;
      },
    }),
  });
  const targetOf = (id: string) => supervisor.targetOf(findModel(services.models, id));
  return { supervisor, notices, targetOf };
}

async function withFault(fault: Fault, raster = noisy) {
  const { supervisor, notices, targetOf } = faulty(fault);
  const { data } = await denoise(raster, 'vdn-photo', {}, supervisor);
  if (raster === noisy) expect(largestDifference(data, expected.data)).toBeLessThanOrEqual(1);
  return { target: targetOf('vdn-photo'), notices: notices.join('\n') };
}

const raise = (message: string) => {
  throw new Error(message);
};
const tooWide: Fault = (_, __, { tile, role }) =>
  role === 'denoise' && tile.width > 400 && raise('failed to call OrtRun(). std::bad_alloc');

test('a sound GPU is used without a word', async () => {
  expect(await withFault(() => {})).toEqual({ target: GPU_FP16, notices: '' });
});

test('a GPU that is silently wrong is never used', async () => {
  const outcome = await withFault((output, { device }) => device === 'gpu' && (output[5] += 0.05));
  expect(outcome).toEqual({
    target: CPU_INT8,
    notices: expect.stringMatching(/differed from the CPU's/),
  });
});

test('a model that fails on the GPU takes no other off it', async () => {
  const used = new Set();
  const { supervisor, targetOf } = faulty((output, target, { model, role, tile }) => {
    if (model.id === 'vdn' && target.device === 'gpu') output.fill(0);
    if (role === 'denoise' && tile.width > 32) used.add(`${model.id} ${target.device}`);
  });
  for (const model of ['vdn', 'vdn-photo']) await denoise(scene(64, 64), model, {}, supervisor);
  expect([targetOf('vdn'), targetOf('vdn-photo')]).toEqual([CPU_INT8, GPU_FP16]);
  expect(used).toEqual(new Set(['vdn cpu', 'vdn-photo gpu']));
});

test('an overflow in fp16 moves the job to fp32', async () => {
  const outcome = await withFault(
    (output, target, { tile }) => target === GPU_FP16 && tile.width > 32 && (output[9] = Infinity),
  );
  expect(outcome).toEqual({ target: GPU, notices: expect.stringMatching(/not numbers/) });
});

test('a 16-bit picture never runs in fp16', async () => {
  const targets = new Set();
  await withFault((_, target) => targets.add(target), scene(64, 64, { bits: 16 }));
  expect(targets).toEqual(new Set([GPU, CPU]));
});

test('a failed allocation makes tiles smaller', async () => {
  expect(await withFault(tooWide)).toEqual({
    target: GPU_FP16,
    notices: expect.stringMatching(/smaller tiles/),
  });
});

test('a halo as large as a usual tile still leaves each tile a core worth running', async () => {
  const model = findModel(services.models, 'vdn');
  const graph = { ...model.graphs.denoise, halo: 160, memory: 1e4 };
  let tiles = 0;
  const { supervisor } = faulty((_, __, { tile }) => tile.width > 32 && tiles++);
  const models = [{ ...model, graphs: { ...model.graphs, denoise: graph } }];
  const { data } = await new Denoiser(supervisor, models, noisy).denoise({ model: 'vdn' });
  expect(largestDifference(data, (await denoise(noisy, 'vdn')).data)).toBeLessThanOrEqual(1);
  expect(tiles).toBeGreaterThan(1);
  expect(tiles).toBeLessThanOrEqual(10);
});

test('tiles grow once a GPU has warmed up', async () => {
  const picture = { ...scene(8, 8), width: 2000, height: 1500, data: new Uint8Array(9e6) };
  let [runs, pixels] = [0, 0];
  const runner = {
    tileSide: () => (runs < 2 ? 256 : 1024),
    run: async ({ tile }: Task) => (
      runs++,
      (pixels += tile.width * tile.height),
      tile.data.fill(1)
    ),
  };
  picture.data = picture.data.map((_, i) => i % 199);
  const { data } = await denoise(picture, 'vdn', {}, runner);
  expect(data.every((value) => value === 255)).toBe(true);
  expect(pixels / 3e6).toBeLessThan(1.25);
});

test("a fault on every back end ends the job with a code, and without the library's text", async () => {
  const failure = (fault: Fault) => withFault(fault).catch((error) => error);
  expect(await failure((output) => output.fill(NaN))).toMatchObject({
    code: 'model',
    message: 'VDN Photo could not run: it gave values that are not numbers.',
  });
  expect(await failure(() => raise('kernel.cc:12 broken'))).toMatchObject({
    code: 'model',
    message: 'VDN Photo could not run: onnxruntime reported a fault.',
    cause: { message: 'kernel.cc:12 broken' },
  });
  expect(await failure(() => raise('std::bad_alloc'))).toMatchObject({ code: 'memory' });
});
