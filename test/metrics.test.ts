import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openPicture } from '../src/node/files.ts';
import { toFloat } from '../src/image/raster.ts';
import { psnrText } from '../src/metrics/format.ts';
import { compare, ssimMap } from '../src/metrics/metrics.ts';
import { hasShared, shared } from './support/paths.ts';
import { scene } from './support/pictures.ts';

test.skipIf(!hasShared)("PSNR and SSIM match scikit-image's", async () => {
  const rows = readFileSync(shared('reference/metrics.tsv'), 'utf8').trim().split('\n').slice(1);
  expect(rows).toHaveLength(4);
  for (const [a, b, psnr, ssim] of rows.map((row) => row.split('\t'))) {
    const [reference, other] = await Promise.all(
      [a, b].map((file) => openPicture(shared(`data/eval/${file}`))),
    );
    const scores = compare(reference.raster, other.raster);
    expect(scores.psnr).toBeCloseTo(Number(psnr), 3);
    expect(scores.ssim).toBeCloseTo(Number(ssim), 5);
  }
});

test('identical pictures score ∞ and 1', () => {
  const { psnr, ssim } = compare(scene(40, 30), scene(40, 30));
  expect(psnrText(psnr)).toBe('∞');
  expect(ssim).toBeCloseTo(1, 12);
});

test('a region scores as the same crop would, at any depth', () => {
  const [a, b] = [scene(300, 200), scene(300, 200, { sigma: 20, bits: 16 })];
  const rect = { x: 17, y: 33, width: 250, height: 140 };
  const [region, crop] = [compare(a, b, rect), compare(toFloat(a, rect), toFloat(b, rect))];
  expect(region.psnr).toBeCloseTo(crop.psnr, 5);
  expect(region.ssim).toBeCloseTo(crop.ssim, 5);
  expect(region.psnr).toBeCloseTo(20 * Math.log10(255 / 20), 1);
});

test('the SSIM map averages to SSIM', () => {
  const [a, b] = [scene(150, 130), scene(150, 130, { sigma: 12 })];
  const { data } = toFloat(ssimMap(a, b), { x: 5, y: 5, width: 140, height: 120 });
  expect(data.reduce((sum, value) => sum + value) / data.length).toBeCloseTo(compare(a, b).ssim, 5);
});

test('another size is refused with both sizes', () => {
  expect(() => compare(scene(4, 3), scene(3, 4))).toThrow(/4 × 3.*3 × 4/);
});
