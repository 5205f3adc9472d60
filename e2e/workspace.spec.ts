import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { unzipSync } from 'fflate';
import { compare } from '../src/metrics/metrics.ts';
import { scratch } from '../test/support/paths.ts';
import { decode, encode, onDisk, scene } from '../test/support/pictures.ts';
import {
  allButton,
  done,
  downloadButton,
  dragIn,
  frame,
  noisyFile,
  open,
  pick,
  pixelsOf,
  save,
  shown,
  test,
  warns,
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
  const files = unzip(await save(page, allButton(page)));
  await expect(frame(page, 'empty.jpg')).toContainText(/the file is empty.*Failed/);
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
  await page.getByRole('button', { name: /Apply/ }).click();
  expect(
    (await decode(unzip(await save(page, allButton(page)))['ä-denoised.tif'])).facts.format,
  ).toBe('tiff');
});

test('a dropped folder of 110 photos keeps its layout, and the pixels of only a few', async ({
  page,
}) => {
  const folder = join(scratch(), 'roll');
  mkdirSync(join(folder, 'day'), { recursive: true });
  const bytes = readFileSync(await noisyFile('a.jpg', 160, 120));
  for (let i = 0; i < 110; i++) onDisk(bytes, `${i}.jpg`, join(folder, 'day'));
  onDisk('junk', '._0.jpg', folder);
  onDisk('words', 'notes.txt', folder);

  // Every picture reaches the pictures worker in a message. Watch which of them outlive the batch.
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
  const names = Object.keys(unzip(await save(page, allButton(page))));
  expect(names).toHaveLength(110);
  expect(names).toContain('roll/day/109-denoised.jpg');
  await expect(page.getByLabel('Messages')).toContainText('roll/notes.txt');
  await pictures.evaluate(() => (self as any).gc());
  const alive = await pictures.evaluate(() =>
    [...(self as any).seen].map((reference) => Boolean(reference.deref())),
  );
  expect(alive.length).toBeGreaterThanOrEqual(110);
  expect(alive.filter(Boolean).length).toBeLessThanOrEqual(12);
});

/** Counts the tiles that reach the network from now on. */
async function countTiles(page: Page) {
  const network = workerOf(page, 'network');
  await network.evaluate(() => {
    (self as any).tiles = 0;
    addEventListener('message', ({ data }) => {
      if (data.argumentList?.[0]?.value?.role === 'denoise') (self as any).tiles++;
    });
  });
  return () => network.evaluate('tiles');
}

test('a drop adds, each photo keeps its result and settings, and the last one out closes', async ({
  page,
}) => {
  const [a, b] = [await noisyFile('a.png', 64, 48), await noisyFile('b.png', 48, 64)];
  await open(page, a);
  await expect(page.getByLabel('Filmstrip')).toHaveCount(0);
  await page.getByLabel('Luminance').fill('0');
  const first = await pixelsOf(await save(page));
  await open(page, b);
  await expect(page.getByLabel('Luminance')).toHaveValue('100');
  await expect(frame(page, 'a.png')).toContainText('Saved');
  await expect(frame(page, 'b.png')).toContainText('Done');
  await expect(frame(page, 'b.png').locator('img')).toHaveJSProperty('naturalWidth', 128);

  const tiles = await countTiles(page);
  await page.getByRole('application').focus();
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByLabel('Luminance')).toHaveValue('0');
  const again = await save(page);
  expect(await pixelsOf(again)).toEqual(first);
  await expect(downloadButton(page)).toContainText(`${Math.ceil(statSync(again).size / 1e3)} kB`);
  await page.getByLabel('Strength').fill('0');
  await page.getByRole('button', { name: 'Apply to all' }).click();
  const files = unzip(await save(page, allButton(page)));
  expect((await decode(files['b-denoised.png'])).raster).toEqual(await pixelsOf(b));
  expect(await tiles()).toBe(0);
  await page.getByRole('radio', { name: 'More' }).check();
  await expect.poll(tiles).toBe(1);

  await page.getByRole('button', { name: 'Remove a.png' }).click();
  await expect(page.getByRole('heading', { name: 'b.png' })).toBeVisible();
  await page.getByRole('button', { name: 'Close this photo' }).click();
  await expect(page.getByRole('button', { name: 'Choose photos' })).toBeVisible();
});

test('a broken file stops no photo that is opening, and an old result outlasts a cancelled job', async ({
  page,
}) => {
  const large = await noisyFile('large.jpg', 1800, 1200);
  await pick(page, large);
  await pick(page, onDisk(readFileSync(large).subarray(0, 300), 'broken.jpg'));
  await expect(page.getByRole('alert')).toContainText('broken.jpg: ');
  await expect(page.getByRole('heading', { name: 'large.jpg' })).toBeVisible();
  await done(page);
  await page.getByRole('button', { name: 'Dismiss' }).click();
  const before = await shown(page);
  await page.getByRole('radio', { name: 'More' }).check();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Earlier settings')).toBeVisible();
  await expect(downloadButton(page)).toBeDisabled();
  expect(compare(before, await shown(page)).psnr).toBe(Infinity);
  await page.getByRole('radio', { name: 'Auto' }).check();
  await expect(downloadButton(page)).toBeEnabled({ timeout: 1000 });

  await pick(page, onDisk('', 'empty.jpg'));
  await expect(page.getByRole('alert')).toBeVisible();
  await open(page, await noisyFile('good.png', 16, 16));
  await expect(page.getByLabel('Messages')).toBeEmpty();
});

test('a photo that was cancelled stays out when the rest resume', async ({ page }) => {
  await pick(
    page,
    await noisyFile('a.jpg', 3000, 2000),
    await noisyFile('b.jpg', 1500, 1000),
    await noisyFile('c.png', 32, 32),
  );
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Pause' }).click();
  await expect(page.getByLabel('Filmstrip').getByText('Stopped')).toHaveCount(3);
  await page.getByRole('button', { name: 'Resume' }).click();
  expect(Object.keys(unzip(await save(page, allButton(page))))).toEqual([
    'b-denoised.jpg',
    'c-denoised.png',
  ]);
  await expect(frame(page, 'a.jpg')).toContainText('Stopped');
});

test("a JPEG's quality makes no lossless picture lossy, even when applied to all", async ({
  page,
}) => {
  await open(page, await noisyFile('a.jpg', 32, 32));
  await page.getByLabel('Quality').fill('40');
  await open(page, onDisk(await encode(scene(32, 32), { format: 'webp', quality: 100 }), 'b.webp'));
  await expect(page.getByLabel('Quality')).toHaveValue('100');
  await frame(page, 'a.jpg').getByRole('button').first().click();
  await page.getByRole('button', { name: 'Apply to all' }).click();
  const files = unzip(await save(page, allButton(page)));
  expect((await decode(files['a-denoised.jpg'])).facts.fineness?.quality).toBe(40);
  expect((await decode(files['b-denoised.webp'])).facts.lossless).toBe(true);
});

test('results go into a chosen folder, and replace nothing there', async ({ page }) => {
  await page.evaluate(async () => {
    const root = await navigator.storage.getDirectory();
    const writer = await (
      await root.getFileHandle('a-denoised.png', { create: true })
    ).createWritable();
    await new Blob(['mine']).stream().pipeTo(writer);
    (self as any).showDirectoryPicker = async () => root;
  });
  await pick(page, await noisyFile('a.png', 32, 32), await noisyFile('b.png', 900, 600));
  await page.getByRole('button', { name: /Save all to a folder/ }).click();
  await expect(page.getByLabel('Messages')).toContainText('Files saved to the folder: 2');
  const files = await page.evaluate(async () => {
    const found = {};
    for await (const [name, handle] of (await navigator.storage.getDirectory()) as any)
      found[name] = (await (await handle.getFile()).text()).slice(1, 4);
    return found;
  });
  expect(files).toEqual({
    'a-denoised.png': 'ine',
    'a-denoised-2.png': 'PNG',
    'b-denoised.png': 'PNG',
  });
  expect(await warns(page)).toBe(false);
});

test("the user's own preset is stored, beside settings from format 1", async ({ page }) => {
  await page.evaluate(() => {
    localStorage['degrain-settings'] =
      '{"state":{"theme":"dark","backend":"wasm","layout":"side","removeLocation":true},"version":1}';
  });
  await page.reload();
  const path = await noisyFile('a.png', 32, 32);
  await open(page, path);
  await page.getByLabel('Preset', { exact: true }).selectOption('Keep film grain');
  await page.getByLabel('Highlights').fill('30');
  await page.getByRole('button', { name: 'Save as a preset' }).click();
  await page.keyboard.type('<b>Portra 400');
  await page.keyboard.press('Enter');
  const expected = await pixelsOf(await save(page));
  await page.reload();
  await open(page, path);
  await page.getByLabel('Preset', { exact: true }).selectOption('<b>Portra 400');
  expect(await pixelsOf(await save(page))).toEqual(expected);
  await page.getByRole('button', { name: 'Delete this preset' }).click();
  expect(JSON.parse(await page.evaluate(() => localStorage['degrain-settings']))).toEqual({
    state: { theme: 'dark', backend: 'wasm', layout: 'side', removeLocation: true, presets: [] },
    version: 2,
  });
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } });

  test('the picture has half the height, nothing is covered, a finger paints, and it shares', async ({
    page,
  }) => {
    await page.evaluate(() =>
      Object.assign(navigator, {
        canShare: () => true,
        share: async ({ files: [file] }) => void ((self as any).shared = [file.name, file.type]),
      }),
    );
    await pick(page, await noisyFile('a.jpg', 300, 200), await noisyFile('b.png', 32, 32));
    await expect(allButton(page)).toBeEnabled();
    expect((await page.locator('.panes').boundingBox())!.height).toBeGreaterThanOrEqual(667 / 2);
    for (const control of [page.getByLabel('Strength'), downloadButton(page)])
      await expect(control).toBeInViewport({ ratio: 1 });
    await page.getByLabel('Preset', { exact: true }).focus();
    for (let i = 0; i < 24; i++) {
      await page.keyboard.press('Tab');
      const covering = await page.evaluate(() => {
        const { x, y, width, height } = document.activeElement!.getBoundingClientRect();
        const top = document.elementFromPoint(x + width / 2, y + height - 3);
        return document.activeElement!.contains(top) ? undefined : top?.outerHTML;
      });
      expect(covering).toBeUndefined();
    }
    await page.getByRole('button', { name: 'Brush' }).tap();
    await page.touchscreen.tap(180, 200);
    await expect(page.getByRole('button', { name: 'Brush (1 stroke)' })).toBeVisible();
    await page.getByRole('button', { name: 'Share' }).tap();
    expect(await page.evaluate('shared')).toEqual(['a-denoised.jpg', 'image/jpeg']);
    await expect(frame(page, 'a.jpg')).toContainText('Saved');
  });
});
