import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkpointModel, unpack } from '../src/checkpoints/weights.ts';
import type { Catalogue, Model, Role } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import type { Mode } from '../src/denoise/sessions.ts';
import { Source } from '../src/denoise/source.ts';
import { whole } from '../src/image/raster.ts';
import { compare } from '../src/metrics/metrics.ts';
import { checkpoint, expectedOutputs, hasPytorch, referenceTile } from './support/checkpoints.ts';
import { hasVulkan, startDawn, type Dawn } from './support/dawn.ts';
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
    return { model, role, tile, precise: false };
  }

  test.each(graphsOf(models.filter(({ noise }) => noise === 'photo')))(
    '%s %s runs wholly on the GPU, and agrees with the CPU',
    async (_, role, model) => {
      const [gpu, cpu] = [
        await dawn.sessions.run(task(model, role), 'webgpu'),
        await dawn.sessions.run(task(model, role), 'cpu'),
      ];
      expect(largestDifference(gpu, cpu)).toBeLessThan(1e-4);
    },
  );

  test.skipIf(!hasPytorch).each(['vdn', 'deamnet-grey', 'deamnet-colour'])(
    "a %s checkpoint gives the authors' outputs",
    async (name) => {
      const bytes = readFileSync(checkpoint(`${name}.zip.pth`));
      const { architecture, weights } = await unpack(bytes, architectures, async (file) =>
        readFileSync(join(MODELS, file)),
      );
      const model = checkpointModel(architecture, `added ${name}`, name);
      dawn.added.set(model.id, weights);
      const run = (role, mode: Mode) =>
        dawn.sessions.run(
          { model, role, tile: referenceTile(model.channels), precise: true },
          mode,
        );
      for (const [role, expected] of Object.entries(expectedOutputs(name))) {
        expect(largestDifference(await run(role, 'webgpu'), expected)).toBeLessThan(1e-4);
      }
      if (name !== 'deamnet-grey') return;
      expect(
        largestDifference(await run('inspect', 'webgpu'), await run('inspect', 'cpu')),
      ).toBeLessThan(1e-4);
    },
  );

  test.each(['vdn-photo', 'deamnet-photo'])(
    'a tile of %s takes one upload, one readback, and transposes only at its ends',
    async (id) => {
      const model = models.find((candidate) => candidate.id === id)!;
      await dawn.sessions.run(task(model, 'denoise'), 'webgpu');
      dawn.log.length = 0;
      await dawn.sessions.run(task(model, 'denoise'), 'webgpu');
      expect(dawn.log.filter((entry) => /upload|readback/.test(entry))).toEqual([
        'upload',
        'readback',
      ]);
      const inner = dawn.log.slice(
        dawn.log.findIndex((name) => /Conv/.test(name)),
        dawn.log.findLastIndex((name) => /Conv/.test(name)),
      );
      expect(inner.length).toBeGreaterThan(20);
      expect(inner.filter((name) => /Transpose/.test(name))).toEqual([]);
    },
  );

  test.each([...models.map(({ id }) => [id, 3] as const), ['deamnet', 1] as const])(
    '%s in fp16 stays within 1 level of fp32, on %i bands',
    async (model, bands) => {
      const run = (mode: Mode) =>
        new Denoiser(
          { run: (job) => dawn.sessions.run(job, mode), tileSide: () => 256 },
          models,
          scene(96, 80, { sigma: 25, bands }),
        ).denoise({ model });
      const [half, full] = [await run('webgpu-f16'), await run('cpu')];
      expect(largestDifference(half.data, full.data)).toBeLessThanOrEqual(1);
      expect(compare(half, full).psnr).toBeLessThan(Infinity);
    },
  );
});
