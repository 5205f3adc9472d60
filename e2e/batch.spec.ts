import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { compare } from '../src/metrics/metrics.ts';
import { scratch } from '../test/support/paths.ts';
import { decode, onDisk, scene } from '../test/support/pictures.ts';
import {
  done,
  downloadButton,
  dragIn,
  noisyFile,
  pick,
  save,
  test,
  workerOf,
} from './support/app.ts';

test.beforeEach(({ page }) => page.goto('/'));
const unzip = (path: string) => unzipSync(readFileSync(path));

test('a bad file stops nothing, equal names stay apart, and new settings apply to all', async ({
  page,
}) => {
  await pick(
    page,
    await noisyFile('ä.png', 64, 48),
    onDisk('', 'empty.jpg'),
    await noisyFile('ä.png', 80, 48),
    await noisyFile('..\\b.jpg', 32, 32),
  );
  const files = unzip(await save(page));
  await expect(page.getByText('empty.jpg: the file is empty.')).toBeVisible();
  await expect(page.getByText('3 of 4 done, 1 failed')).toBeVisible();
  expect(Object.keys(files).toSorted()).toEqual([
    '.._b-denoised.jpg',
    'ä-denoised-2.png',
    'ä-denoised.png',
  ]);
  expect(
    compare(scene(80, 48), (await decode(files['ä-denoised-2.png'])).raster).psnr,
  ).toBeGreaterThan(30);

  await page.getByLabel('Format').selectOption('tiff');
  await expect(downloadButton(page)).toBeDisabled();
  await page.getByRole('button', { name: /Apply/ }).click();
  expect((await decode(unzip(await save(page))['ä-denoised.tif'])).facts.format).toBe('tiff');
});

test('a dropped folder of 110 photos keeps its layout, and none of their pixels', async ({
  page,
}) => {
  const folder = join(scratch(), 'roll');
  mkdirSync(join(folder, 'day'), { recursive: true });
  const bytes = readFileSync(await noisyFile('a.jpg', 160, 120));
  for (let i = 0; i < 110; i++) onDisk(bytes, `${i}.jpg`, join(folder, 'day'));
  onDisk('junk', '._0.jpg', folder);
  onDisk('words', 'notes.txt', folder);

  // Every picture reaches the pictures in a message. Watch which of them outlive the batch.
  await expect(page.getByTestId('backend')).toBeVisible();
  const pictures = workerOf(page, 'pictures');
  await pictures.evaluate(() => {
    const seen = ((self as any).seen = new Set<WeakRef<object>>());
    const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')!;
    Object.defineProperty(MessageEvent.prototype, 'data', {
      get() {
        const data = get!.call(this);
        if (data?.value?.raster && !this.noted) seen.add(new WeakRef(data.value.raster.data));
        this.noted = true;
        return data;
      },
    });
  });
  await dragIn(page, folder);
  const names = Object.keys(unzip(await save(page)));
  expect(names).toHaveLength(110);
  expect(names).toContain('roll/day/109-denoised.jpg');
  await expect(page.getByLabel('Messages')).toContainText('roll/notes.txt');
  await pictures.evaluate(() => (self as any).gc());
  const alive = await pictures.evaluate(() =>
    [...(self as any).seen].map((reference) => Boolean(reference.deref())),
  );
  expect(alive).toHaveLength(110);
  expect(alive.filter(Boolean).length).toBeLessThanOrEqual(1);
});

test('a batch can be cancelled and resumed', async ({ page }) => {
  await pick(
    page,
    await noisyFile('a.png', 32, 32),
    await noisyFile('b.jpg', 2000, 1500),
    await noisyFile('c.png', 32, 32),
  );
  await expect(page.getByText('1 of 3 done')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel all' }).click();
  await expect(page.getByText('Cancelled')).toHaveCount(2);
  await page.getByRole('button', { name: 'Retry c.png' }).click();
  await expect(page.getByText('2 of 3 done')).toBeVisible();
  await done(page);
  expect(Object.keys(unzip(await save(page)))).toEqual(['a-denoised.png', 'c-denoised.png']);
});
