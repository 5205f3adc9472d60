import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { checkpointModel, unpack } from '../src/checkpoints/weights.ts';
import { CPU, CPU_INT8, GPU, GPU_FP16, type Target } from '../src/denoise/backend.ts';
import type { Catalogue, Model, Role } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import type { Task, TileRunner } from '../src/denoise/runner.ts';
import { Source } from '../src/denoise/source.ts';
import { GPU_BYTES, Supervisor } from '../src/denoise/supervisor.ts';
import { whole } from '../src/image/raster.ts';
import { compare } from '../src/metrics/metrics.ts';
import { checkpoint, expectedOutputs, hasPytorch, referenceTile } from './support/checkpoints.ts';
import { hasVulkan, startDawn, type Dawn } from './support/dawn.ts';
import { services } from './support/denoising.ts';
import { MODELS } from './support/paths.ts';
import { largestDifference, scene } from './support/pictures.ts';

const { models, architectures }: Catalogue = JSON.parse(
  readFileSync(join(MODELS, 'catalogue.json'), 'utf8'),
);
const graphsOf = (networks) =>
  networks.flatMap((model: Model) =>
    Object.keys(model.graphs)
      .filter((role) => !/stages[23]/.test(role))
      .map((role) => [model.id, role, model]),
  );

const measured = await new Denoiser(services.runner, models, scene(48, 32, { sigma: 20 }))
  .estimator('vdn-photo')
  .profile();

describe.skipIf(!hasVulkan)('WebGPU kernels', () => {
  let dawn: Dawn;
  beforeAll(async () => void (dawn = await startDawn(MODELS)));

  function task(model: Model, role: Role) {
    const noisy = scene(48, 32, { sigma: 20 });
    const tile = new Source(noisy).cut(
      whole(noisy),
      [0, 1, 2].slice(0, model.channels),
      model.graphs[role]!.inputs - model.channels,
    );
    tile.data.fill(0.08, model.channels * 48 * 32);
    const profile = model.graphs[role]!.profiled ? measured : undefined;
    return { model, role, tile, profile, precise: false };
  }

  test.each(graphsOf([...models.filter(({ id }) => /photo|best/.test(id)), models[0].mosaic]))(
    '%s %s runs wholly on the GPU, and agrees with the CPU',
    async (_, role, model) => {
      const [gpu, cpu] = [
        await dawn.backend.run(task(model, role), GPU),
        await dawn.backend.run(task(model, role), CPU),
      ];
      expect(largestDifference(gpu, cpu)).toBeLessThan(1e-4);
    },
  );

  test.skipIf(!hasPytorch).each(['vdn', 'deamnet-grey', 'deamnet-colour'])(
    "a %s checkpoint gives the authors' outputs",
    async (name) => {
      const bytes = readFileSync(checkpoint(`${name}.zip.pth`));
      const { architecture } = await unpack(bytes, architectures, async (file) =>
        readFileSync(join(MODELS, file)),
      );
      const model = checkpointModel(architecture, `added ${name}`, name);
      dawn.added.set(model.id, bytes);
      const run = (role, target: Target) =>
        dawn.backend.run(
          { model, role, tile: referenceTile(model.channels), precise: true },
          target,
        );
      for (const [role, expected] of Object.entries(expectedOutputs(name))) {
        expect(largestDifference(await run(role, GPU), expected)).toBeLessThan(1e-4);
      }
      if (name !== 'deamnet-grey') return;
      expect(largestDifference(await run('inspect', GPU), await run('inspect', CPU))).toBeLessThan(
        1e-4,
      );
    },
  );

  test.each(['vdn-photo', 'deamnet-photo'])(
    'a tile of %s takes one upload for each input, one readback, and transposes only at its ends',
    async (id) => {
      const model = models.find((candidate) => candidate.id === id)!;
      await dawn.backend.run(task(model, 'denoise'), GPU);
      dawn.log.length = 0;
      await dawn.backend.run(task(model, 'denoise'), GPU);
      expect(dawn.log.filter((entry) => /upload|readback/.test(entry))).toEqual([
        'upload',
        ...(model.graphs.denoise.profiled ? ['upload'] : []),
        'readback',
      ]);
      const inner = dawn.log.slice(dawn.log.indexOf('Conv'), dawn.log.lastIndexOf('Conv'));
      expect(inner.length).toBeGreaterThan(20);
      expect(inner.filter((name) => name === 'Transpose')).toEqual([]);
    },
  );

  /** A fast GPU, as far as tiles go. Its kernels are left out, since only its buffers matter here. */
  async function withoutKernels(memory: number, job: (supervisor: Supervisor) => Promise<unknown>) {
    const skipped = vi.spyOn(GPUComputePassEncoder.prototype, 'dispatchWorkgroups');
    const notices: string[] = [];
    const run = (tile: Task, target: Target) => {
      if (tile.tile.width > 32) skipped.mockReturnValue(undefined);
      else skipped.mockReset();
      return dawn.backend.run(tile, target);
    };
    await job(
      new Supervisor({
        gpu: { fp16: false, largestBuffer: 2 ** 30, memory },
        start: async () => ({ run, close() {} }),
        report: (_, notice) => notice && notices.push(notice),
      }),
    ).finally(() => skipped.mockRestore());
    return notices;
  }

  test.each([
    ['desktop', 800e6],
    ['handheld', 300e6],
  ] as const)(
    "the largest tiles stay within a %s's GPU memory, and leave little",
    async (kind, most) => {
      dawn.backend.close();
      await vi.waitFor(() => expect(dawn.memory.live).toBeLessThan(1e6));
      dawn.memory.peak = 0;
      await withoutKernels(GPU_BYTES[kind], async (supervisor) => {
        for (const model of models) {
          const graph = { ...model.graphs.denoise, mac: 1 };
          const side = supervisor.tileSide({ ...model, graphs: { denoise: graph } }, 'denoise');
          const tile = {
            width: side,
            height: side,
            data: new Float32Array(graph.inputs * side ** 2),
          };
          await supervisor.run({ ...task(model, 'denoise'), tile });
        }
      });
      expect(dawn.memory.peak).toBeGreaterThan(most / 3);
      expect(dawn.memory.peak).toBeLessThan(most);
      expect(dawn.memory.live).toBeLessThan(100e6);
    },
  );

  test('a GPU that runs out of memory gets smaller tiles', async () => {
    dawn.memory.limit = dawn.memory.live + 60e6;
    const notices = await withoutKernels(GPU_BYTES.desktop, (supervisor) =>
      new Denoiser(supervisor, models, scene(600, 600)).denoise({ model: 'vdn' }),
    ).finally(() => (dawn.memory.limit = Infinity));
    expect(new Set(notices)).toEqual(new Set([expect.stringMatching(/smaller tiles/)]));
  });

  test.each([3, 10, 25])('int8 on the CPU agrees with the GPU at 50 dB, at σ %i', async (sigma) => {
    const run = (runner: TileRunner) =>
      new Denoiser(runner, models, scene(96, 80, { sigma })).denoise({ model: 'vdn-photo' });
    const gpu = await run({ run: (job) => dawn.backend.run(job, GPU), tileSide: () => 256 });
    const { psnr } = compare(gpu, await run(services.runner));
    expect(services.runner.targetOf(models[0])).toBe(CPU_INT8);
    expect(psnr).toBeGreaterThan(50);
    expect(psnr).toBeLessThan(Infinity);
  });

  test.each([...models.map(({ id }) => [id, 3] as const), ['deamnet', 1] as const])(
    '%s in fp16 stays within 1 level of fp32, on %i bands',
    async (model, bands) => {
      const run = (target: Target) =>
        new Denoiser(
          { run: (job) => dawn.backend.run(job, target), tileSide: () => 256 },
          models,
          scene(96, 80, { sigma: 25, bands }),
        ).denoise({ model });
      const [half, full] = [await run(GPU_FP16), await run(CPU)];
      expect(largestDifference(half.data, full.data)).toBeLessThanOrEqual(1);
      expect(compare(half, full).psnr).toBeLessThan(Infinity);
    },
  );
});
