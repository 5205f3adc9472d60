import { describe, expect, test } from 'vitest';
import { Denoiser } from '../src/denoise/denoise.ts';
import { resizePlane, toFloat } from '../src/image/raster.ts';
import { addNoise } from '../src/noise/noise.ts';
import { DEFAULT_NOISE, type NoiseSpec } from '../src/noise/spec.ts';
import { services } from './support/denoising.ts';
import { casesIn, reader } from './support/evaluation.ts';
import { hasShared } from './support/paths.ts';
import { mean } from './support/statistics.ts';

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
      services.files.compress,
    );
    yield {
      truth: sigma,
      estimator: new Denoiser(services.runner, services.models, noisy).estimator('vdn'),
    };
  }
}

describe.skipIf(!hasShared)('on CBSD68', () => {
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
});
