import { describe, expect, test } from 'vitest';
import { DEFAULT_MODEL } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import { evaluate } from '../src/experiment/evaluate.ts';
import { compare } from '../src/metrics/metrics.ts';
import { DEFAULT_NOISE, type NoiseSpec } from '../src/noise/spec.ts';
import { services } from './support/denoising.ts';
import { casesIn, reader } from './support/evaluation.ts';
import { hasShared } from './support/paths.ts';

async function psnr(model: string, set: string, noise?: Partial<NoiseSpec>) {
  const trial = { model, noise: noise && { ...DEFAULT_NOISE, ...noise } };
  return (await evaluate(services, casesIn(set), reader(set), trial)).psnr;
}

describe.skipIf(!hasShared)('on the evaluation sets', () => {
  test.each([
    ['cc15', 37.7],
    ['sidd-scene7', 39.8],
  ])('on %s the default model reaches %d dB, and the other keeps up', async (set, target) => {
    const ours = await psnr(DEFAULT_MODEL, set);
    expect(ours).toBeGreaterThanOrEqual(target);
    expect(await psnr('deamnet-photo', set)).toBeGreaterThanOrEqual(ours);
  });

  test.each([DEFAULT_MODEL, 'deamnet-photo'])('%s cleans a photo up to a frame', async (model) => {
    const read = reader('sidd-scene7');
    const cases = casesIn('sidd-scene7').filter((_, i) => i % 7 === 0);
    let lost = 0;
    for (const [i, pair] of cases.entries()) {
      const [noisy, clean] = [await read(pair.noisy), await read(pair.clean)];
      const band = { x: 0, y: 149, width: noisy.width, height: 32 };
      const score = async () =>
        compare(
          clean,
          await new Denoiser(services.runner, services.models, noisy).denoise({ model }),
          band,
        ).psnr;
      const unframed = await score();
      noisy.data.fill([0, 128, 255][i % 3], (band.y + band.height) * noisy.width * 3);
      lost += (unframed - (await score())) / cases.length;
    }
    expect(lost).toBeLessThan(2);
  });

  test.each([
    ['vdn', { sigma: 25 }, 31.1],
    ['vdn', { kind: 'case1' }, 28.72],
    ['vdn', { kind: 'case2' }, 28.14],
    ['vdn-best', { sigma: 25 }, 31.24],
    ['deamnet', { sigma: 15 }, 33.9],
    ['deamnet', { sigma: 25 }, 31.24],
    ['deamnet', { sigma: 50 }, 27.95],
  ] as const)('%s takes CBSD68 with %o to %d dB', async (model, noise, target) => {
    expect(await psnr(model, 'cbsd68', noise)).toBeGreaterThanOrEqual(target);
  });

  test('deamnet takes Set12 with σ 25 to 30.44 dB', async () => {
    expect(await psnr('deamnet', 'set12', { sigma: 25 })).toBeGreaterThanOrEqual(30.44);
  });

  test('the default model cleans clipped Gaussian noise, and leaves clean photos alone', async () => {
    expect(await psnr(DEFAULT_MODEL, 'cbsd68', { clip: true })).toBeGreaterThanOrEqual(30.3);
    expect(await psnr(DEFAULT_MODEL, 'cbsd68', { sigma: 0 })).toBeGreaterThanOrEqual(46);
  });
});
