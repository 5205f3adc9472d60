import { describe, expect, test } from 'vitest';
import { DEFAULT_MODEL } from '../src/denoise/catalogue.ts';
import { evaluate } from '../src/experiment/evaluate.ts';
import { DEFAULT_NOISE, type NoiseSpec } from '../src/noise/spec.ts';
import { casesIn, lab, reader } from './support/evaluation.ts';
import { hasShared } from './support/paths.ts';

async function psnr(model: string, set: string, noise?: Partial<NoiseSpec>) {
  const trial = { model, noise: noise && { ...DEFAULT_NOISE, ...noise } };
  return (await evaluate(lab, casesIn(set), reader(set), trial)).psnr;
}

describe.skipIf(!hasShared)('on the evaluation sets', () => {
  test.each([
    ['cc15', 37],
    ['sidd-scene7', 39.8],
  ])('on %s the default model reaches %d dB, and the other keeps up', async (set, target) => {
    const ours = await psnr(DEFAULT_MODEL, set);
    expect(ours).toBeGreaterThanOrEqual(target);
    expect(await psnr('deamnet-photo', set)).toBeGreaterThanOrEqual(ours - 0.3);
  });

  test('vdn cleans uniform and varying Gaussian noise', async () => {
    expect(await psnr('vdn', 'cbsd68', { sigma: 25 })).toBeGreaterThanOrEqual(31.1);
    expect(await psnr('vdn', 'cbsd68', { kind: 'case2' })).toBeGreaterThanOrEqual(28.14);
  });

  test('the default model cleans clipped Gaussian noise, and leaves clean photos alone', async () => {
    expect(await psnr(DEFAULT_MODEL, 'cbsd68', { clip: true })).toBeGreaterThanOrEqual(30.3);
    expect(await psnr(DEFAULT_MODEL, 'cbsd68', { sigma: 0 })).toBeGreaterThanOrEqual(42);
  });
});
