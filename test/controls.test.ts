import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Denoiser } from '../src/denoise/denoise.ts';
import type { TileRunner } from '../src/denoise/runner.ts';
import { applyStrength, FULL } from '../src/denoise/strength.ts';
import { clamp, copyOf, toFloat, whole, type Raster } from '../src/image/raster.ts';
import { compare } from '../src/metrics/metrics.ts';
import { withCameraNoise } from '../src/noise/grain.ts';
import { Random } from '../src/noise/random.ts';
import { render } from '../src/view/render.ts';
import { denoise, gain, services } from './support/denoising.ts';
import { ROOT } from './support/paths.ts';
import { decode, largestDifference, scene } from './support/pictures.ts';
import { rms } from './support/statistics.ts';

const cat = (await decode(readFileSync(`${ROOT}public/samples/chelsea.png`))).raster;

function roughness(raster: Raster) {
  const { data } = toFloat(raster);
  return rms(data.subarray(3).map((value, i) => value - data[i]));
}

describe('the noise level', () => {
  test.each([
    ['vdn-photo', 'a noisy photo', withCameraNoise(cat)],
    ['vdn-photo', 'a clean photo', cat],
    ['deamnet-photo', 'a noisy photo', withCameraNoise(cat)],
    ['deamnet', 'Gaussian noise', scene(128, 128, { sigma: 15, bits: 16 })],
  ])('makes %s smoother at every step, on %s', async (model, _, raster) => {
    const found = [];
    for (const level of model === 'deamnet' ? [50, 75, 100] : [50, 75, 100, 130, 170, 220, 300])
      found.push(roughness(await denoise(raster, model, { level })));
    for (const [i, value] of found.slice(1).entries()) expect(value).toBeLessThan(found[i]);
  });

  test('is Auto at 100', async () => {
    const noisy = scene(64, 64, { sigma: 15 });
    expect(await denoise(noisy, undefined, { level: 100 })).toEqual(await denoise(noisy));
  });
});

describe('a picked patch', () => {
  const clean = cat;
  const [left, right] = [10, 400].map((x) => ({ x, y: 240, width: 48, height: 48 }));
  const random = new Random(2);
  const white = { ...clean, data: clean.data.map((v) => clamp(v + 20 * random.normal(), 0, 255)) };

  test.each([
    ['vdn-photo', withCameraNoise(clean)],
    ['deamnet', white],
  ])('is where %s measures', async (model, grainy) => {
    // Noise on the left only, as where a scan lies beside a clean photo.
    const data = clean.data.map((value, i) =>
      (i / 3) % clean.width < 120 ? grainy.data[i] : value,
    );
    const noisy = { ...clean, data };
    const denoiser = new Denoiser(services.runner, services.models, noisy);
    const [high, low] = await Promise.all(
      [left, right].map((patch) => denoiser.estimator(model, patch).level()),
    );
    expect(high).toBeGreaterThan(3 * low);
    const part = { x: 0, y: 0, width: 112, height: clean.height };
    const [apt, wrong] = [
      await denoise(noisy, model, { patch: left }),
      await denoise(noisy, model, { patch: right }),
    ];
    expect(gain(clean, noisy, apt, part)).toBeGreaterThan(gain(clean, noisy, wrong, part) + 1);
  });

  test('must lie within the picture, and not be tiny', async () => {
    await expect(denoise(clean, undefined, { patch: { ...left, x: 440 } })).rejects.toThrow(
      /outside the picture, which is 451 × 300/,
    );
    await expect(denoise(clean, undefined, { patch: { ...left, width: 15 } })).rejects.toThrow(
      /at least 16 pixels/,
    );
  });
});

test('the profile is measured once, on a sample of one size, and every tile is told the same', async () => {
  const [samples, told] = [[], new Set()];
  const watched: TileRunner = {
    run(task) {
      if (task.role === 'profile') samples.push(task.tile.data.length);
      else told.add(task.profile.join());
      return services.runner.run(task);
    },
    tileSide: () => 256,
  };
  const denoiser = new Denoiser(watched, services.models, scene(700, 300, { sigma: 10 }));
  await Promise.all([
    denoiser.denoise({ model: 'vdn-photo' }),
    denoiser.estimator('vdn-photo').map(),
  ]);
  expect([samples, told.size]).toEqual([[3 * 512 * 512], 1]);
});

describe('detail', async () => {
  // Fur below a sky, with a hard edge in the sky.
  const clean = copyOf(cat);
  clean.data = clean.data.map((value, i) =>
    i >= 120 * cat.width * 3 ? value : (i / 3) % cat.width < 200 ? 90 : 170,
  );
  const noisy = withCameraNoise(clean);
  const denoised = await denoise(noisy);
  const at = (detail: number) => applyStrength(noisy, denoised, { ...FULL, detail });

  test('puts grain back in fur, and none in the sky or along an edge', () => {
    const [sky, fur] = [
      { x: 0, y: 0, width: cat.width, height: 104 },
      { x: 60, y: 140, width: 280, height: 140 },
    ];
    expect(compare(denoised, at(100), sky).psnr).toBeGreaterThan(65);
    const left = [0, 50, 100].map((detail) => compare(noisy, at(detail), fur).psnr);
    expect(left[1]).toBeGreaterThan(left[0] + 0.3);
    expect(left[2]).toBeGreaterThan(left[1] + 0.3);
  });

  test('is drawn as it is saved, wherever the view starts', () => {
    for (const rect of [
      whole(cat),
      { x: 101, y: 150, width: 97, height: 61 },
      { x: 0, y: 231, width: 33, height: 69 },
    ]) {
      const frame = { rect, width: rect.width, height: rect.height };
      const drawn = render(
        { raster: denoised, original: noisy },
        { ...frame, amounts: { ...FULL, detail: 80 } },
      );
      expect(largestDifference(drawn, render({ raster: at(80) }, frame))).toBe(0);
    }
  });
});
