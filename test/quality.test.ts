import { describe, expect, test } from 'vitest';
import { listFolder } from '../src/cli/outputs.ts';
import { openLab, openPicture } from '../src/cli/platform.ts';
import { DEFAULT_MODEL } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import { casesOf, evaluate } from '../src/experiment/evaluate.ts';
import { resizePlane, toFloat } from '../src/image/raster.ts';
import { addNoise } from '../src/noise/noise.ts';
import { DEFAULT_NOISE, type NoiseSpec } from '../src/noise/spec.ts';
import { hasShared, MODELS, shared } from './support/paths.ts';

const lab = await openLab(MODELS, 'auto');
const casesIn = (set: string) => casesOf(listFolder(shared(`data/eval/${set}`)));
const reader = (set: string) => async (path: string) =>
  (await openPicture(shared(`data/eval/${set}/${path}`))).raster;

async function psnr(model: string, set: string, noise?: Partial<NoiseSpec>) {
  const trial = { model, noise: noise && { ...DEFAULT_NOISE, ...noise } };
  return (await evaluate(lab, casesIn(set), reader(set), trial)).psnr;
}

const mean = (values: number[] | Float32Array) =>
  [...values].reduce((a, b) => a + b) / values.length;

function correlation(a: Float32Array, b: Float32Array) {
  const [x, y] = [a, b].map((values) => {
    const centre = mean(values);
    return values.map((value) => value - centre);
  });
  const dot = (p: Float32Array, q: Float32Array) => p.reduce((sum, v, i) => sum + v * q[i], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

/** S-Net beside the truth, for each picture of CBSD68. */
async function* estimates(noise: Partial<NoiseSpec>) {
  for (const [seed, { clean }] of casesIn('cbsd68').entries()) {
    const picture = toFloat(await reader('cbsd68')(clean));
    const { noisy, sigma } = await addNoise(
      picture,
      { ...DEFAULT_NOISE, ...noise, seed },
      lab.compress,
    );
    yield { truth: sigma, estimator: new Denoiser(lab.runner, lab.models, noisy).estimator('vdn') };
  }
}

describe.skipIf(!hasShared)('on the evaluation sets', () => {
  test.each([10, 25, 75])(
    "S-Net's level is within a tenth of σ %i on every picture",
    async (sigma) => {
      const errors = [];
      for await (const { estimator } of estimates({ sigma }))
        errors.push(Math.abs((await estimator.level()) / sigma - 1));
      expect(Math.max(...errors)).toBeLessThan(0.1);
    },
  );

  test("S-Net's map follows case 1 on every picture", async () => {
    const all = [];
    for await (const { estimator, truth } of estimates({ kind: 'case1' }))
      all.push(correlation(resizePlane(await estimator.map(), truth).data, truth.data));
    expect(Math.min(...all)).toBeGreaterThanOrEqual(0.95);
  });

  test('the default model cleans DSLR noise', async () => {
    expect(await psnr(DEFAULT_MODEL, 'cc15')).toBeGreaterThanOrEqual(37);
  });

  test('the other photo model keeps up with the default on phone noise', async () => {
    const ours = await psnr(DEFAULT_MODEL, 'sidd-scene7');
    expect(await psnr('deamnet-photo', 'sidd-scene7')).toBeGreaterThanOrEqual(ours - 0.3);
  });

  test('the default model cleans clipped Gaussian noise, and leaves clean photos alone', async () => {
    expect(await psnr(DEFAULT_MODEL, 'cbsd68', { clip: true })).toBeGreaterThanOrEqual(30.3);
    expect(await psnr(DEFAULT_MODEL, 'cbsd68', { sigma: 0 })).toBeGreaterThanOrEqual(42);
  });
});
