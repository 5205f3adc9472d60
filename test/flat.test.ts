import { describe, expect, test } from 'vitest';
import { takesSigma } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import { keepFlat } from '../src/denoise/flat.ts';
import { Source } from '../src/denoise/source.ts';
import { clamp, whole } from '../src/image/raster.ts';
import { compare } from '../src/metrics/metrics.ts';
import { denoise, services } from './support/denoising.ts';
import { largestDifference, scene } from './support/pictures.ts';

const flat = (colour: number[]) => ({
  ...scene(200, 136),
  data: new Uint8Array(200 * 136 * 3).map((_, i) => colour[i % colour.length]),
});

describe.each(services.models.map(({ id }) => id))('%s', (model) => {
  test('returns a flat picture of any colour as it was, at any level', async () => {
    for (const colour of [[0], [128], [255], [0, 255, 0], [60, 130, 200]])
      for (const sigma of [undefined, 4])
        expect(
          largestDifference(
            (await denoise(flat(colour), model, { sigma })).data,
            flat(colour).data,
          ),
        ).toBe(0);
  });

  test('leaves no mark on a picture that is too uneven for that shortcut', async () => {
    for (const colour of [[2], [128], [253], [60, 130, 200]]) {
      const picture = flat(colour);
      for (let i = 0; i < picture.data.length; i += 3 * 7)
        for (let c = 0; c < 3; c++) picture.data[i + c]++;
      const untouched = new Float32Array(200 * 136).fill(-1);
      keepFlat(new Source(picture).cut(whole(picture), [0]), [untouched]);
      expect(new Set(untouched)).toEqual(new Set([-1]));
      const { data } = await denoise(picture, model);
      expect(largestDifference(data, picture.data)).toBeLessThanOrEqual(2);
    }
  });

  test('leaves a bar of colour alone at the edge of a noisy picture, and cleans the rest', async () => {
    const [clean, noisy] = [0, 25].map((sigma) => scene(200, 136, { sigma }));
    noisy.data.set(flat([0, 0, 255]).data.subarray(0, 200 * 30 * 3));
    const result = await denoise(noisy, model);
    expect(compare(noisy, result, { x: 0, y: 0, width: 200, height: 24 }).psnr).toBe(Infinity);
    expect(compare(clean, result, { x: 0, y: 48, width: 200, height: 88 }).psnr).toBeGreaterThan(
      31,
    );
  });
});

test('a flat block among others, as in a JPEG, is left to the network', () => {
  const data = Float32Array.from({ length: 32 * 32 }, (_, i) => ((i >> 3) + (i >> 8)) % 2);
  const denoised = new Float32Array(32 * 32).fill(0.5);
  keepFlat({ width: 32, height: 32, data }, [denoised]);
  expect(new Set(denoised)).toEqual(new Set([0.5]));
});

// Only exactly flat areas are put back, so nearly flat ones rely on the networks themselves.
test.each(services.models.flatMap((model) => [model, model.grey ?? []].flat()))(
  'the graph of $id hardly marks flat grey, black or white, even if told of noise',
  async (model) => {
    const [width, height] = [200, 136];
    const size = width * height;
    for (const level of [0, 128, 255]) {
      const data = new Float32Array(model.graphs.denoise.inputs * size)
        .fill(25 / 255)
        .fill(level / 255, 0, 3 * size);
      const tile = { width, height, data };
      const profile = await new Denoiser(services.runner, services.models, flat([level]))
        .estimator('vdn-photo')
        .profile();
      const task = { model, role: 'denoise', tile, precise: true } as const;
      const rgb = await services.runner.run(
        model.graphs.denoise.profiled ? { ...task, profile } : task,
      );
      const marks = Array.from({ length: size }, (_, i) => {
        const grey = (rgb[i] + rgb[size + i] + rgb[2 * size + i]) / 3;
        return Math.abs(Math.round(255 * clamp(grey, 0, 1)) - level);
      });
      expect(Math.max(...marks)).toBeLessThanOrEqual(takesSigma(model) ? 2 : 1);
    }
  },
);

test.each(['vdn-photo', 'vdn'])("a frame doesn't lower %s's noise level", async (model) => {
  for (const [width, height] of [
    [200, 136],
    [900, 600],
  ]) {
    const noisy = scene(width, height, { sigma: 20 });
    const level = () =>
      new Denoiser(services.runner, services.models, noisy).estimator(model).level();
    const unframed = await level();
    noisy.data.fill(255, (height / 2) * width * 3);
    expect((await level()) / unframed).toBeGreaterThan(0.9);
    noisy.data.fill(255);
    expect(await level()).toBe(0);
  }
});
