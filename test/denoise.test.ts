import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findModel } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import type { TileRunner } from '../src/denoise/runner.ts';
import { applyStrength, FULL } from '../src/denoise/strength.ts';
import { planTiles } from '../src/denoise/tiles.ts';
import { copyOf, luma, toFloat, whole } from '../src/image/raster.ts';
import { compare } from '../src/metrics/metrics.ts';
import { denoise, services, withSide } from './support/denoising.ts';
import { largestDifference, scene } from './support/pictures.ts';

const IDS = services.models.map(({ id }) => id);

describe('tiles', () => {
  test('cover an area once, each with its halo and the right phase', () => {
    const length = fc.integer({ min: 1, max: 3000 });
    const needs = fc.constantFrom({ halo: 40, multiple: 8 }, { halo: 96, multiple: 16 });
    fc.assert(
      fc.property(
        length,
        length,
        length,
        needs,
        fc.constantFrom(256, 640, 1024),
        (x, width, after, graph, side) => {
          const picture = { width: x - 1 + width + after - 1, height: 1 };
          let next = x - 1;
          for (const { window, core } of planTiles(
            picture,
            { x: next, y: 0, width, height: 1 },
            side,
            graph,
          )) {
            expect(core.x).toBe(next);
            next += core.width;
            expect([window.x % graph.multiple, window.width % graph.multiple]).toEqual([0, 0]);
            expect(window.width).toBeLessThanOrEqual(side);
            expect(window.x).toBeGreaterThanOrEqual(0);
            expect(window.x).toBeLessThanOrEqual(Math.max(0, core.x - graph.halo));
            expect(window.x + window.width).toBeGreaterThanOrEqual(
              Math.min(picture.width, next + graph.halo),
            );
            expect(window.x + window.width).toBeLessThan(picture.width + graph.multiple);
          }
          expect(next).toBe(x - 1 + width);
        },
      ),
      { numRuns: 1000 },
    );
  });

  test('add at most 20% to 12 MP, the first look included', () => {
    const size = { width: 4032, height: 3024 };
    const model = findModel(services.models, 'vdn-photo');
    const tiles = [whole(size), { x: 1760, y: 1256, width: 512, height: 512 }].flatMap((area) =>
      planTiles(size, area, services.runner.tileSide(model, 'denoise'), model.graphs.denoise),
    );
    expect(
      tiles.reduce((sum, { window }) => sum + window.width * window.height, 0) / (4032 * 3024),
    ).toBeLessThan(1.2);
  });
});

describe.each(IDS)('%s', (model) => {
  test('removes noise from colour and grey pictures', async () => {
    for (const bands of [1, 3]) {
      const [clean, noisy] = [scene(160, 120, { bands }), scene(160, 120, { bands, sigma: 25 })];
      expect(compare(clean, await denoise(noisy, model)).psnr).toBeGreaterThan(
        compare(clean, noisy).psnr + 12,
      );
    }
  });

  test.each([15, 70])('leaves no seam at σ %i', async (sigma) => {
    const noisy = scene(531, 403, { sigma });
    const [tiled, untiled] = [
      await denoise(noisy, model, {}, withSide(256)),
      await denoise(noisy, model, {}, withSide(1024)),
    ];
    expect(largestDifference(tiled.data, untiled.data)).toBeLessThanOrEqual(1);
  });

  test('takes any size', async () => {
    for (const [width, height] of [
      [1, 1],
      [1, 9],
      [2, 2],
      [300, 1],
      [7, 13],
    ]) {
      const clean = scene(width, height);
      expect(compare(clean, await denoise(clean, model)).psnr).toBeGreaterThan(35);
    }
  });

  test('leaves no 2 × 2 pattern', async () => {
    const phases = [0, 0, 0, 0];
    // The scene's own edges favour some phases, so it is taken at all four offsets.
    for (const [x, y] of [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ]) {
      const [clean, noisy] = [0, 20].map((sigma) =>
        toFloat(scene(257, 257, { sigma, bits: 32 }), { x, y, width: 256, height: 256 }),
      );
      const { data } = await denoise(noisy, model);
      data.forEach(
        (value, i) =>
          (phases[(Math.floor(i / 3) % 2) + 2 * (Math.floor(i / 768) % 2)] +=
            value - clean.data[i]),
      );
    }
    expect(((Math.max(...phases) - Math.min(...phases)) / (256 * 256 * 3)) * 255).toBeLessThan(
      0.25,
    );
  });
});

const inRgb = (grey) => ({
  ...grey,
  bands: 3,
  data: new Uint8Array(grey.data.length * 3).map((_, i) => grey.data[Math.floor(i / 3)]),
});

test.each(IDS)('%s gives a grey picture the same result when it is stored as RGB', async (id) => {
  const grey = scene(64, 64, { bands: 1, sigma: 20 });
  expect(await denoise(inRgb(grey), id)).toEqual(inRgb(await denoise(grey, id)));
});

test.each([
  [1, 'deamnet-grey.weights'],
  [3, 'deamnet.weights'],
])('deamnet takes a picture of %i bands through %s', async (bands, weights) => {
  const used = new Set<string>();
  const watched: TileRunner = {
    run: (task) => (used.add(task.model.weights), services.runner.run(task)),
    tileSide: () => 256,
  };
  const denoiser = new Denoiser(watched, services.models, scene(32, 32, { bands, sigma: 20 }));
  await denoiser.denoise({ model: 'deamnet', sigma: 20, stages: 2 });
  await denoiser.stages({ model: 'deamnet', sigma: 20 });
  expect([...used]).toEqual([weights]);
});

test('16 bits stay 16 bits', async () => {
  const { data } = await denoise(scene(128, 128, { sigma: 10, bits: 16 }));
  expect(new Set(data).size).toBeGreaterThan(10_000);
});

test('highlights beyond white pass through a float picture', async () => {
  const raster = scene(64, 64, { sigma: 5, bits: 32 });
  raster.data.fill(900, 3000, 3003);
  expect((await denoise(raster)).data[3001]).toBeCloseTo(900, -1);
});

test('alpha is untouched, and hidden colour has no effect on what is visible', async () => {
  const hiding = (hidden: number[]) => {
    const raster = scene(96, 96, { bands: 4, sigma: 15 });
    for (let i = 0; i < 96 * 96; i++)
      if (Math.hypot((i % 96) - 48, i / 96 - 48) > 30) raster.data.set([...hidden, 0], 4 * i);
    return raster;
  };
  const [a, b] = [await denoise(hiding([0, 255, 0])), await denoise(hiding([255, 0, 255]))];
  const visible = ({ data }) => data.filter((_, i) => data[i | 3] > 0);
  expect(visible(a)).toEqual(visible(b));
  expect(toFloat(a, undefined, 3, 1)).toEqual(toFloat(hiding([0, 0, 0]), undefined, 3, 1));
});

test.each(['deamnet', 'deamnet-photo'])(
  '%s removes more as its level rises, and nothing at 0',
  async (model) => {
    const noisy = scene(96, 96, { sigma: 25 });
    const kept = [];
    for (const sigma of [0, 8, 25])
      kept.push(compare(noisy, await denoise(noisy, model, { sigma })).psnr);
    expect(kept[0]).toBe(Infinity);
    expect(kept[1]).toBeGreaterThan(kept[2] + 1);
  },
);

test('stopping early gives the picture of that stage', async () => {
  const noisy = scene(96, 64, { sigma: 25 });
  const stages = await new Denoiser(services.runner, services.models, noisy).stages({
    model: 'deamnet',
    sigma: 25,
  });
  for (const [i, { picture, gate }] of stages.entries()) {
    expect(
      largestDifference(
        picture.data,
        (await denoise(noisy, 'deamnet', { sigma: 25, stages: i + 1 })).data,
      ),
    ).toBeLessThanOrEqual(1);
    expect(gate.data.every((beta) => beta > 0 && beta < 1)).toBe(true);
  }
  expect(largestDifference(stages[0].picture.data, stages[3].picture.data)).toBeGreaterThan(2);
});

test.each([10, 25, 50, 75])("S-Net's level and map are within a tenth of σ %i", async (sigma) => {
  const estimator = new Denoiser(
    withSide(256),
    services.models,
    scene(403, 301, { sigma, bits: 32 }),
  ).estimator('vdn');
  expect(Math.abs((await estimator.level()) / sigma - 1)).toBeLessThan(0.1);
  const sorted = (await estimator.map()).data.toSorted();
  expect(sorted[0]).toBeGreaterThan(0);
  expect(Math.abs((sorted[sorted.length >> 1] * 255) / sigma - 1)).toBeLessThan(0.1);
});

test('work starts where the user looks, reports progress, and stops when cancelled', async () => {
  const noisy = scene(1500, 1200, { sigma: 20 });
  const [result, controller, progress] = [copyOf(noisy), new AbortController(), [] as number[]];
  const watcher = {
    signal: controller.signal,
    focus: () => ({ x: 1400, y: 1100 }),
    onProgress: ({ done }) => (progress.push(done), controller.abort()),
  };
  await expect(
    new Denoiser(services.runner, services.models, noisy).denoise(
      { model: 'vdn-photo' },
      watcher,
      result,
    ),
  ).rejects.toThrow(/abort/);
  expect(progress).toHaveLength(1);
  expect(compare(noisy, result, { x: 1000, y: 700, width: 500, height: 500 }).psnr).toBeLessThan(
    25,
  );
  expect(compare(noisy, result, { x: 0, y: 0, width: 900, height: 1200 }).psnr).toBe(Infinity);
});

describe('strength', () => {
  test.each([8, 16, 32])('runs from the input to the result at %i bits', (bits) => {
    for (const bands of [1, 2, 3, 4]) {
      const [noisy, clean] = [20, 0].map((sigma) => scene(32, 32, { sigma, bits, bands }));
      const at = (strength: number) => applyStrength(noisy, clean, { ...FULL, strength });
      expect(at(0)).toEqual(noisy);
      expect(at(100)).toEqual(clean);
      expect(compare(clean, at(50)).psnr - compare(clean, noisy).psnr).toBeCloseTo(6.02, 1);
    }
  });

  test('colour alone keeps the grain and takes the blotches', () => {
    const [noisy, clean] = [20, 0].map((sigma) => scene(32, 32, { sigma, bits: 32 }));
    const { data } = applyStrength(noisy, clean, { ...FULL, luminance: 0 });
    for (let i = 0; i < data.length; i += 3) {
      expect(luma(data[i], data[i + 1], data[i + 2])).toBeCloseTo(
        luma(noisy.data[i], noisy.data[i + 1], noisy.data[i + 2]),
        5,
      );
      expect(data[i] - data[i + 2]).toBeCloseTo(clean.data[i] - clean.data[i + 2], 5);
    }
  });
});
