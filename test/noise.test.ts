import { expect, test } from 'vitest';
import { codecs } from '../src/node/files.ts';
import { floatRaster } from '../src/image/raster.ts';
import { throughJpeg } from '../src/image/write.ts';
import { addNoise } from '../src/noise/noise.ts';
import { DEFAULT_NOISE, NOISE_KINDS, type NoiseSpec } from '../src/noise/spec.ts';
import { mean } from './support/statistics.ts';

function noise(spec: Partial<NoiseSpec>, level = 0.5) {
  const flat = floatRaster({ width: 256, height: 256 }, 3);
  flat.data.fill(level);
  return addNoise(flat, { ...DEFAULT_NOISE, ...spec }, async (...job) =>
    throughJpeg((await codecs()).vips, ...job),
  );
}

test.each(NOISE_KINDS)(
  '%s has no bias and the deviation that it reports, and follows its seed',
  async (kind) => {
    const { noisy, sigma } = await noise({ kind, iso: 100, grain: 1 });
    const standard = noisy.data.map((value, i) => (value - 0.5) / sigma.data[Math.floor(i / 3)]);
    expect(Math.abs(mean(standard))).toBeLessThan(0.015);
    expect(Math.abs(mean(standard.map((z) => z * z)) - 1)).toBeLessThan(0.04);
    expect((await noise({ kind, iso: 100, grain: 1 })).noisy.data.slice(0, 999)).toEqual(
      noisy.data.slice(0, 999),
    );
    expect(
      (await noise({ kind, iso: 100, grain: 1, seed: 1 })).noisy.data.slice(0, 999),
    ).not.toEqual(noisy.data.slice(0, 999));
  },
);

test('Gaussian noise is normal, white, and not clipped', async () => {
  const z = (await noise({ sigma: 51 }, 0)).noisy.data.map((value) => value / 0.2);
  expect(mean(z.map((v) => v * v))).toBeCloseTo(1, 1);
  expect(mean(z.map((v) => v ** 4))).toBeCloseTo(3, 1);
  expect(mean(z.map((v) => Number(v < -1)))).toBeCloseTo(0.1587, 2);
  for (const lag of [1, 3, 768])
    expect(Math.abs(mean(z.slice(lag).map((v, i) => v * z[i])))).toBeLessThan(0.01);
});

test.each(['case1', 'case2', 'case3'] as const)('%s spans σ 10 to 75', async (kind) => {
  const sorted = (await noise({ kind })).sigma.data.toSorted();
  expect([sorted[0], sorted.at(-1)!].map((v) => Math.round(v * 255))).toEqual([10, 75]);
});

test("case 1 peaks where MATLAB's peaks does, at (0, 1.58)", async () => {
  const { data } = (await noise({ kind: 'case1' })).sigma;
  const top = data.indexOf(data.toSorted().at(-1)!);
  expect([top % 256, top >> 8]).toEqual([127, 195]);
});

test.each([
  ['poisson', 0.2, 0.2 * 25 ** 2 + 5 ** 2],
  ['poisson', 0.9, 0.9 * 25 ** 2 + 5 ** 2],
  ['speckle', 0.2, 5 ** 2],
  ['speckle', 0.8, 20 ** 2],
] as const)('%s at brightness %f has variance %f', async (kind, level, variance) => {
  const { noisy } = await noise({ kind }, level);
  expect(mean(noisy.data.map((v) => ((v - level) * 255) ** 2)) / variance).toBeCloseTo(1, 1);
});

test('salt and pepper each hit half of the given share', async () => {
  const { data } = (await noise({ kind: 'impulse', density: 10 })).noisy;
  for (const level of [0, 1])
    expect(mean(data.map((v) => Number(v === level)))).toBeCloseTo(0.05, 2);
});

test('clipping gives 8-bit values, and JPEG makes neighbours alike', async () => {
  const { data } = (await noise({ clip: true, sigma: 75 })).noisy;
  expect(
    data.every((v) => v >= 0 && v <= 1 && Math.abs(v * 255 - Math.round(v * 255)) < 1e-4),
  ).toBe(true);
  const z = (await noise({ jpeg: 30 })).noisy.data.map((v) => v - 0.5);
  expect(mean(z.slice(3).map((v, i) => v * z[i])) / mean(z.map((v) => v * v))).toBeGreaterThan(0.2);
});

test.each([
  ['camera', { iso: 100 }, { iso: 1600 }],
  ['film', { sigma: 5 }, { sigma: 20 }],
] as const)(
  '%s noise is alike in neighbours, and grows with its setting',
  async (kind, low, high) => {
    const errors = async (more) => (await noise({ kind, ...more })).noisy.data.map((v) => v - 0.5);
    const [faint, strong] = [await errors(low), await errors(high)];
    const energy = (z) => mean(z.map((v) => v * v));
    expect(mean(faint.slice(3).map((v, i) => v * faint[i])) / energy(faint)).toBeGreaterThan(0.4);
    expect(Math.sqrt(energy(strong) / energy(faint))).toBeCloseTo(4, 0);
  },
);
