import { expect } from '@playwright/test';
import { compare } from '../src/metrics/metrics.ts';
import { largestDifference, onDisk, scene } from '../test/support/pictures.ts';
import { shoot } from '../test/support/raw.ts';
import { done, noisyFile, open, pixelsOf, save, shown, test } from './support/app.ts';

test('Fast and Best give their times, and can be compared', async ({ page }) => {
  await page.goto('/');
  await open(page, await noisyFile('a.png', 200, 150));
  await done(page);
  await page.getByRole('radio', { name: 'Side by side' }).check();
  await expect(page.getByRole('radio', { name: /^Fast, \d+ s/ })).toBeChecked();
  const fast = await shown(page, 1);

  await page.getByRole('button', { name: 'Compare Fast and Best' }).click();
  await expect(page.locator('.tag')).toHaveText(['Best', 'Fast']);
  const best = await shown(page, 0);
  expect(largestDifference(best.data, fast.data)).toBeGreaterThan(2);

  await page.getByRole('radio', { name: /^Best, \d+ s/ }).check();
  await expect(page.locator('.tag')).toHaveText(['Fast', 'Best']);
  await expect(page.getByLabel('Network')).toHaveValue('deamnet-photo');
  expect(compare(best, await shown(page, 1)).psnr).toBeGreaterThan(45);

  await page.getByRole('button', { name: 'Compare Fast and Best' }).click();
  await expect(page.locator('.tag')).toHaveText(['Original', 'Denoised']);

  const preset = page.getByLabel('Preset', { exact: true });
  await expect(preset).toHaveValue('Natural');
  await preset.selectOption('Smooth');
  await expect(page.getByLabel('Noise level', { exact: true })).toHaveValue('180');
  await expect(page.getByRole('radio', { name: /^Best/ })).toBeChecked();
});

test('a RAW file is saved as DNG or developed, and DNG for all leaves a JPEG a JPEG', async ({
  page,
}) => {
  await page.goto('/');
  await open(page, await noisyFile('a.jpg', 48, 40));
  await expect(page.getByLabel('Format')).not.toContainText('DNG');
  await open(page, onDisk(shoot(scene(200, 150), { well: 500, orientation: 6 }), 'b.NEF'));
  expect(await save(page)).toMatch(/b-denoised\.dng$/);
  await page.getByLabel('Format').selectOption('tiff');
  expect(await pixelsOf(await save(page))).toMatchObject({ width: 150, white: 65535 });

  await page.getByLabel('Format').selectOption('dng');
  await page.getByRole('button', { name: 'Apply to all' }).click();
  await page.getByLabel('Filmstrip').getByRole('listitem', { name: 'a.jpg' }).click();
  await expect(page.getByRole('heading', { name: 'a.jpg' })).toBeVisible();
  expect(await save(page)).toMatch(/a-denoised\.jpg$/);
});
