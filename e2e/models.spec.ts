import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { PUBLISHED } from '../src/checkpoints/published.ts';
import {
  checkpoint,
  expectedOutputs,
  hasPytorch,
  referenceTile,
} from '../test/support/checkpoints.ts';
import { encode, largestDifference, onDisk } from '../test/support/pictures.ts';
import { dragIn, noisyFile, open, pixelsOf, save, setBackend, test } from './support/app.ts';

test('Get fetches only when asked, and discards a file with the wrong hash', async ({
  page,
  context,
}) => {
  const asked: string[] = [];
  await context.route(
    (url) => url.protocol === 'https:',
    (route) => {
      asked.push(route.request().url());
      return route.fulfill({
        body: 'not the file',
        headers: { 'Access-Control-Allow-Origin': '*' },
      });
    },
  );
  await page.goto('/');
  await page.getByRole('button', { name: 'Models' }).click();
  await expect(page.getByRole('button', { name: 'Get' })).toHaveCount(6);
  const entry = page.getByRole('listitem', { name: PUBLISHED[4].name });
  await expect(entry).toContainText('31.3 MB · 564 k multiply-adds');
  expect(asked).toEqual([]);
  await entry.getByRole('button', { name: 'Get' }).click();
  await expect(page.getByRole('alert')).toContainText(
    "VDN paper, Gaussian: the download's hash is wrong",
  );
  expect(asked).toEqual([PUBLISHED[4].url]);
});

test.describe('a checkpoint written by PyTorch', () => {
  test.skip(!hasPytorch);
  test.beforeEach(({ page }) => page.goto('/'));

  // DeamNet takes minutes on Chromium's software adapter, so test/webgpu.test.ts checks it.
  test("VDN gives the authors' output on WebGPU", async ({ page }) => {
    const interleave = (planes: Float32Array) =>
      planes.map((_, i) => planes[(i % 3) * 32 * 48 + Math.floor(i / 3)]);
    const raster = {
      width: 48,
      height: 32,
      bands: 3,
      white: 1,
      data: interleave(referenceTile(3).data),
    };
    await dragIn(page, checkpoint('vdn.legacy.pth'));
    await page
      .getByRole('listitem', { name: /\.pth/ })
      .getByRole('button', { name: 'Use' })
      .click();
    await page.getByRole('button', { name: 'Dismiss' }).click();
    await page.keyboard.press('Escape');
    await setBackend(page, 'WebGPU');
    await open(page, onDisk(await encode(raster, { format: 'tiff' }), 'input.tif'));
    const { data } = await pixelsOf(await save(page));
    await expect(page.getByLabel('Messages')).toBeEmpty();
    const { denoise, sigma } = expectedOutputs('vdn');
    expect(largestDifference(data, interleave(denoise))).toBeLessThan(1e-4);
    const level = (255 * sigma.reduce((a, b) => a + b)) / sigma.length;
    await expect(page.getByText(`Estimated noise level: σ ${level.toFixed(1)}`)).toBeVisible();
  });

  test('is kept, warns of a long job, works in the playground, and can be removed', async ({
    page,
  }) => {
    await dragIn(page, checkpoint('vdn.zip.pth'));
    await expect(page.getByRole('listitem', { name: 'vdn.zip.pth' })).toBeVisible();
    await page.reload();
    await open(page, await noisyFile('large.jpg', 3000, 2000));
    await page.getByLabel('Network').selectOption({ label: 'vdn.zip.pth' });
    await expect(page.getByText(/This will take about \d+ (s|min)/)).toBeVisible();

    await page.getByRole('link', { name: 'Playground' }).click();
    await expect(page.getByTestId('pane-clean')).toContainText('∞');
    await dragIn(page, await noisyFile('small.png', 48, 32));
    await expect(page.getByText(/but not small.png/)).toBeVisible();
    await page.getByLabel('Second').selectOption({ label: 'vdn.zip.pth' });
    await expect(page.getByText('What vdn.zip.pth was trained on is not known.')).toBeVisible();
    await expect(page.getByTestId('pane-vdn')).toContainText(/ms1?\d\.\d\d dB/);

    await page.getByRole('button', { name: 'Models' }).click();
    await page.getByRole('button', { name: 'Remove' }).click();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('alert')).toContainText('uses vdn.zip.pth, which is not in');
    await page.getByRole('link', { name: 'Photo', exact: true }).click();
    await expect(page.getByLabel('Network')).toHaveValue('vdn-photo');
  });

  test('is known by its content, and told from another of the same name', async ({ page }) => {
    for (const format of ['zip', 'legacy']) {
      await dragIn(
        page,
        onDisk(readFileSync(checkpoint(`deamnet-grey.${format}.pth`)), 'best.bin'),
      );
      await expect(page.getByLabel('Messages')).toContainText(
        /Added best.bin.*DeamNet for grey pictures/,
      );
      await page.getByRole('button', { name: 'Dismiss' }).click();
      await page.keyboard.press('Escape');
    }
    await page.getByRole('button', { name: 'Models' }).click();
    const names = await page
      .getByRole('dialog')
      .getByText(/^best\.bin/)
      .allInnerTexts();
    expect(new Set(names).size).toBe(2);
  });

  test('is refused when storage is full, and harms no other', async ({ page, origin }) => {
    const session = await page.context().newCDPSession(page);
    await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 20e6 });
    await dragIn(page, checkpoint('deamnet-grey.zip.pth'));
    await expect(page.getByRole('button', { name: 'Remove' })).toHaveCount(1);
    await dragIn(page, checkpoint('vdn.zip.pth'));
    await expect(page.getByRole('alert')).toContainText(
      "vdn.zip.pth: the browser's storage is full",
    );
    await page.reload();
    await page.getByRole('button', { name: 'Models' }).click();
    await expect(page.getByRole('listitem', { name: /\.pth/ })).toHaveText([/deamnet-grey/]);
  });

  // Written out, not made by the app, so that this stays what version 1 stored.
  test('opens from storage format 1, as do settings', async ({ page }) => {
    await expect(page.getByTestId('backend')).toBeVisible();
    await page.route('/stored', (route) =>
      route.fulfill({ body: readFileSync(checkpoint('deamnet-grey.legacy.pth')) }),
    );
    await page.evaluate(async () => {
      localStorage['degrain-settings'] =
        '{"state":{"theme":"dark","backend":"wasm","layout":"side","removeLocation":true},"version":1}';
      const file = await (await fetch('/stored')).blob();
      const request = indexedDB.open('degrain');
      await new Promise((resolve) => request.addEventListener('success', resolve));
      const transaction = request.result.transaction('checkpoints', 'readwrite');
      transaction
        .objectStore('checkpoints')
        .put(
          { version: 1, name: 'old.pth', architecture: 'paper-deamnet-grey', file },
          'a'.repeat(40),
        );
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
    });
    await page.reload();
    await open(page, await noisyFile('a.png', 16, 16));
    await page.getByLabel('Network').selectOption({ label: 'old.pth' });
    expect(await pixelsOf(await save(page))).toMatchObject({ width: 16 });
    await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
    await expect(page.getByRole('radio', { name: 'Side by side' })).toBeChecked();
    await expect(page.getByLabel('Remove location')).toBeChecked();
  });
});
