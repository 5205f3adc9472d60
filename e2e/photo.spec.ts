import { basename } from 'node:path';
import { expect } from '@playwright/test';
import { codecs } from '../src/node/files.ts';
import { applyStrength, FULL } from '../src/denoise/strength.ts';
import { makeProfile } from '../src/image/metadata/icc.ts';
import { around, toFloat } from '../src/image/raster.ts';
import { barePicture, writePicture } from '../src/image/write.ts';
import { compare } from '../src/metrics/metrics.ts';
import { denoise } from '../test/support/denoising.ts';
import { hasShared, shared } from '../test/support/paths.ts';
import {
  encode,
  hasExiftool,
  largestDifference,
  onDisk,
  scene,
  setTags,
  tagsOf,
} from '../test/support/pictures.ts';
import {
  done,
  downloadButton,
  noisyFile,
  open,
  pick,
  pixelsOf,
  save,
  send,
  setBackend,
  shown,
  test,
  warns,
} from './support/app.ts';

test.beforeEach(({ page }) => page.goto('/'));

for (const network of ['VDN Photo', 'DeamNet Photo']) {
  test(`${network} denoises a dropped picture, alike on WASM and WebGPU`, async ({ page }) => {
    const path = await noisyFile('noisy.png', 64, 56);
    await setBackend(page, 'WASM');
    await send(page, 'drop', path);
    await page.getByLabel('Network').selectOption({ label: network });
    const saved = await save(page);
    expect(basename(saved)).toBe('noisy-denoised.png');
    await setBackend(page, 'WebGPU');
    const [wasm, gpu] = [await pixelsOf(saved), await pixelsOf(await save(page))];
    await expect(page.getByTestId('backend')).toContainText('WebGPU');
    await expect(page.getByLabel('Messages')).toBeEmpty();
    expect(compare(scene(64, 56), wasm).psnr).toBeGreaterThan(
      compare(scene(64, 56), await pixelsOf(path)).psnr + 10,
    );
    expect(compare(wasm, gpu).psnr).toBeGreaterThan(50);
  });
}

test('a software adapter is not chosen by itself', async ({ page }) => {
  const software = await page.evaluate(
    async () => (await navigator.gpu.requestAdapter())?.info.isFallbackAdapter ?? true,
  );
  await expect(page.getByTestId('backend')).toHaveText(software ? 'WASM' : 'WebGPU');
});

test('a file that is no picture is named, and what was open stays open', async ({ page }) => {
  await send(page, 'paste', await noisyFile('first.png', 1, 1));
  await done(page);
  await pick(page, onDisk('just text', '<b>notes<i>.jpg'));
  await expect(page.getByRole('alert')).toContainText('<b>notes<i>.jpg: this is not a picture');
  expect(basename(await save(page))).toBe('first-denoised.png');
});

test('PSNR and SSIM appear only with a reference of the same size', async ({ page }) => {
  await open(page, await noisyFile('a.png', 120, 90));
  await expect(page.getByText(/Estimated noise level: σ 2\d/)).toBeVisible();
  await expect(page.getByText('PSNR')).toHaveCount(0);
  const giveReference = async (width: number) => {
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByRole('button', { name: /reference/ }).click(),
    ]);
    await chooser.setFiles(onDisk(await encode(scene(width, 90)), 'clean.png'));
  };
  await giveReference(100);
  await expect(page.getByRole('alert')).toContainText(/100 × 90.*120 × 90/);
  await giveReference(120);
  const { psnr, ssim } = compare(scene(120, 90), await pixelsOf(await save(page)));
  await expect(page.getByRole('row', { name: /Denoised/ })).toHaveText(
    `Denoised${psnr.toFixed(2)} dB${ssim.toFixed(4)}`,
  );
  await page.getByRole('button', { name: 'Remove it' }).click();
  await expect(page.getByText('PSNR')).toHaveCount(0);
});

test('a sample says that its noise is simulated, and has a noise map', async ({ page }) => {
  await page.getByAltText('Cat sample').click();
  await expect(page.getByText('simulated camera noise.')).toBeVisible();
  await done(page);
  const before = await shown(page);
  await page.getByLabel('Show the noise map').check();
  await expect(page.locator('.legend')).toContainText('Noise level σ');
  expect(compare(before, await shown(page)).psnr).toBeLessThan(25);
});

test('the viewer shows exactly the pixels that are saved, at any strength', async ({ page }) => {
  const path = await noisyFile('a.png', 200, 120);
  const original = await pixelsOf(path);
  await open(page, path);
  await page.getByRole('radio', { name: 'Side by side' }).check();
  await page.getByRole('button', { name: '100%' }).click();
  const onScreen = async () => {
    const screen = await shown(page, 1);
    const [x, y] = [
      Math.round(Math.floor(screen.width) / 2 - 100),
      Math.round(screen.height / 2 - 60),
    ];
    // A pane of fractional size is captured with one more row.
    return [0, 1].map((up) => toFloat(screen, { x, y: y - up, width: 200, height: 120 }));
  };
  const matches = async (raster) =>
    Math.max(...(await onScreen()).map((crop) => compare(raster, crop).psnr));
  await done(page);
  const finished = await page.getByText(/Denoised in/).textContent();
  for (const strength of ['100', '40', '0']) {
    await page.getByLabel('Strength').fill(strength);
    await expect(page.getByText(finished!)).toBeVisible({ timeout: 1 });
    const saved = await pixelsOf(await save(page));
    expect(await matches(saved)).toBeGreaterThan(100);
    expect(compare(original, saved).psnr === Infinity).toBe(strength === '0');
  }

  await page.getByLabel('Strength').fill('90');
  await page.getByLabel('Shadows').fill('20');
  await page.getByLabel('Detail').fill('70');
  const unpainted = await pixelsOf(await save(page));
  await page.getByRole('button', { name: 'Brush' }).click();
  const area = (await page.locator('.tool').boundingBox())!;
  await page.mouse.move(area.x + area.width / 2 - 60, area.y + area.height / 2);
  await page.mouse.down();
  await page.mouse.move(area.x + area.width / 2 + 60, area.y + area.height / 2);
  await page.mouse.up();
  await page.keyboard.press('Escape');
  const painted = await pixelsOf(await save(page));
  expect(await matches(painted)).toBeGreaterThan(100);
  expect(compare(original, painted, { x: 40, y: 50, width: 120, height: 20 }).psnr).toBe(Infinity);
  await page.getByRole('button', { name: 'Brighten' }).click();
  expect(await matches(painted)).toBeLessThan(20);
  await page.getByRole('button', { name: 'Undo' }).click();
  expect(await pixelsOf(await save(page))).toEqual(unpainted);
  await page.getByRole('button', { name: 'Brighten' }).click();

  await page.getByLabel('Preset', { exact: true }).selectOption('Natural');
  await page.getByLabel('Network').focus();
  await page.keyboard.down('o');
  expect(await matches(original)).toBeGreaterThan(100);
  await page.keyboard.up('o');
  expect(await matches(original)).toBeLessThan(30);
});

test('zoom and pan work by wheel, pinch and keys, are shared, and enlarge without blur', async ({
  page,
}) => {
  await open(page, await noisyFile('a.png', 700, 500));
  await page.getByLabel('Strength').fill('0');
  await page.getByRole('radio', { name: 'Side by side' }).check();
  const zoom = async () => parseInt((await page.getByTestId('zoom').textContent())!);
  const fitted = await zoom();
  await page.mouse.move(200, 300);
  await page.mouse.wheel(0, -400);
  await expect.poll(zoom).toBeGreaterThan(fitted * 1.5);

  await page.getByRole('application').focus();
  for (const key of ['1', '+', '+', '+', '+']) await page.keyboard.press(key);
  expect(await zoom()).toBe(400);
  const before = await shown(page);
  await page.keyboard.press('ArrowRight');
  const [left, right] = [await shown(page, 0), await shown(page, 1)];
  expect(compare(before, left).psnr).toBeLessThan(25);
  expect(compare(left, right).psnr).toBe(Infinity);
  const row = toFloat(left, { x: 0, y: 200, width: 401, height: 1 }, 0, 1).data;
  expect(row.filter((value, i) => i > 0 && value !== row[i - 1]).length).toBeLessThanOrEqual(100);
  await page.keyboard.press('0');
  expect(await zoom()).toBe(fitted);

  await page.getByRole('radio', { name: 'Split' }).check();
  const whole = await zoom();
  await page.getByRole('slider', { name: 'Split position' }).hover();
  await page.mouse.wheel(0, -400);
  await expect.poll(zoom).toBeGreaterThan(whole * 1.5);
  const chosen = await zoom();
  await page.getByRole('link', { name: 'Playground' }).click();
  await page.getByRole('link', { name: 'Photo', exact: true }).click();
  await expect.poll(zoom).toBe(chosen);
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });
  test('pinching zooms', async ({ page }) => {
    await open(page, await noisyFile('a.png', 700, 500));
    await expect(page.getByTestId('zoom')).toHaveText('56%');
    const session = await page.context().newCDPSession(page);
    for (const [type, gap] of [
      ['touchStart', 30],
      ['touchMove', 60],
      ['touchMove', 90],
    ] as const) {
      await session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: [
          { x: 80, y: 300 - gap },
          { x: 80, y: 300 + gap },
        ],
      });
    }
    await expect(page.getByTestId('zoom')).toHaveText('167%');
  });
});

test('the viewer applies the colour profile', async ({ page }) => {
  // A profile whose red, green and blue are sRGB's green, blue and red, in linear light.
  const icc = makeProfile([0.3127, 0.329, 0.3, 0.6, 0.15, 0.06, 0.64, 0.33], (v) => v, false);
  const raster = {
    ...scene(64, 64),
    data: new Uint8Array(64 * 64 * 3).map((_, i) => [128, 0, 64][i % 3]),
  };
  await open(
    page,
    onDisk(
      writePicture((await codecs()).vips, { ...barePicture(raster), metadata: { icc } }, {}),
      'a.png',
    ),
  );
  await page.getByRole('radio', { name: 'Side by side' }).check();
  const screen = await shown(page);
  expect(
    largestDifference(
      toFloat(screen, around(screen, 1)).data.map((v) => v * 255),
      [137, 188, 0],
    ),
  ).toBeLessThan(2);
});

test('a location is shown, kept, and removed by the switch', async ({ page }) => {
  test.skip(!hasExiftool);
  const path = await noisyFile('trip.jpg', 64, 48);
  setTags(path, '-GPS:GPSLatitude=48.25', '-EXIF:Orientation=6', '-EXIF:ISO=3200');
  await open(page, path);
  await expect(page.getByText('This photo carries a location.')).toBeVisible();
  expect(tagsOf(await save(page))).toMatchObject({
    'GPS:GPSLatitude': 48.25,
    'IFD0:Orientation': 1,
    'File:ImageWidth': 48,
  });
  await page.getByLabel('Remove location').check();
  for (const format of ['JPEG', 'PNG', 'WebP', 'AVIF', 'TIFF']) {
    await page.getByLabel('Format').selectOption({ label: format });
    const tags = tagsOf(await save(page));
    expect([tags['File:FileType'], tags['ExifIFD:ISO'], tags['GPS:GPSLatitude']]).toEqual([
      expect.stringContaining(format.toUpperCase()),
      3200,
      undefined,
    ]);
  }
});

test('a setting made in one tab is not undone by another', async ({ page, context }) => {
  const other = await context.newPage();
  await other.goto('/');
  const path = await noisyFile('a.png', 32, 32);
  for (const tab of [other, page]) await open(tab, path);
  await page.getByLabel('Remove location').check();
  await other.getByRole('radio', { name: 'Side by side' }).check();
  await expect(other.getByLabel('Remove location')).toBeChecked();
  await page.reload();
  await open(page, path);
  await expect(page.getByLabel('Remove location')).toBeChecked();
  await expect(page.getByRole('radio', { name: 'Side by side' })).toBeChecked();
});

test('a job can be cancelled, and the newest request wins', async ({ page }) => {
  await open(page, await noisyFile('large.jpg', 2400, 1800));
  await expect(page.getByText(/Denoising, \d+ s left/)).toBeVisible();
  await expect(downloadButton(page)).toBeDisabled();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Not denoised')).toBeVisible();
  await page.getByRole('button', { name: 'Start' }).click();
  await page.getByRole('button', { name: 'Close this photo' }).click();

  const small = await noisyFile('small.png', 300, 200);
  await open(page, small);
  await page.getByRole('radio', { name: 'More' }).check();
  await page.getByLabel('Network').selectOption('deamnet-photo');
  await page.getByLabel('Exact σ').fill('0');
  expect(compare(await pixelsOf(small), await pixelsOf(await save(page))).psnr).toBe(Infinity);
  await page.getByLabel('Stages').fill('2');
  await page.getByRole('radio', { name: 'Auto' }).check();
  await expect(page.getByRole('radio', { name: /^Best/ })).toBeChecked();

  await page.getByLabel('Network').selectOption('deamnet');
  await page.getByLabel('Exact σ').fill('5');
  await page.getByRole('radio', { name: 'Auto' }).check();
  await expect(page.getByLabel('Network')).toHaveValue('vdn-photo');
  await expect(page.getByLabel('Preset', { exact: true })).toHaveValue('Natural');
});

test('the level, the picked noise and Detail give what the core gives', async ({ page }) => {
  const path = await noisyFile('a.png', 300, 200);
  const noisy = await pixelsOf(path);
  await open(page, path);
  await page.getByRole('button', { name: '100%' }).click();
  await expect(page.getByLabel('Luminance')).toBeVisible();
  await page.getByLabel('Noise level', { exact: true }).fill('220');
  await page.getByLabel('Detail').fill('80');

  const pickButton = page.getByRole('button', { name: 'Pick the noise' });
  await pickButton.click();
  await page.keyboard.press('Escape');
  await expect(pickButton).toHaveAttribute('aria-pressed', 'false');
  await pickButton.click();
  const pane = (await page.locator('.picker').boundingBox())!;
  const [x, y] = [
    pane.x + Math.round(Math.floor(pane.width) / 2),
    pane.y + Math.round(Math.floor(pane.height) / 2),
  ];
  // From within the picture to beyond its top left corner.
  await page.mouse.move(x - 90, y - 60);
  await page.mouse.down();
  await page.mouse.move(x - 170, y - 130, { steps: 3 });
  await page.mouse.up();
  await expect(page.getByText('Measured in 60 × 40 pixels at 0, 0.')).toBeVisible();

  const patch = { x: 0, y: 0, width: 60, height: 40 };
  const denoised = await denoise(noisy, 'vdn-photo', { level: 220, patch });
  const expected = applyStrength(noisy, denoised, { ...FULL, detail: 80 });
  expect(compare(expected, await pixelsOf(await save(page))).psnr).toBeGreaterThan(60);
  await expect(page.getByLabel('Network')).toHaveValue('vdn-photo');

  await open(page, await noisyFile('b.png', 40, 40));
  await expect(page.getByText(/Measured in/)).toHaveCount(0);
});

test('closing warns only of unsaved work', async ({ page }) => {
  await open(page, await noisyFile('a.png', 32, 32));
  await done(page);
  expect(await warns(page)).toBe(true);
  await save(page);
  expect(await warns(page)).toBe(false);
  await page.getByLabel('Format').selectOption('tiff');
  expect(await warns(page)).toBe(true);
  await page.getByLabel('Format').selectOption({ index: 0 });
  expect(await warns(page)).toBe(false);

  // A change in the middle of a save: the file is what was asked for, and the change is unsaved.
  await page.getByLabel('Strength').fill('0');
  const download = page.waitForEvent('download');
  await downloadButton(page).evaluate((button: HTMLElement) => {
    button.click();
    [...document.querySelectorAll('label')].find((l) => /Remove loc/.test(l.innerText))!.click();
  });
  await download;
  await done(page);
  expect(await warns(page)).toBe(true);
});

test('a 12 MP photo completes, while the page answers and contacts no other origin', async ({
  page,
  context,
  origin,
}) => {
  test.skip(!hasShared);
  const origins = new Set<string>();
  context.on('request', (request) =>
    origins.add(`${request.method()} ${new URL(request.url()).origin}`),
  );
  await page.reload();
  await open(page, shared('data/formats/phone/day-12mp.jpg'));
  await page.getByRole('button', { name: '100%' }).click();
  await expect(page.getByTestId('zoom')).toHaveText('100%');
  const sizes = await page
    .locator('canvas')
    .evaluateAll((all: HTMLCanvasElement[]) =>
      all.map((c) => Math.max(c.width / innerWidth, c.height / innerHeight)),
    );
  expect(Math.max(...sizes)).toBeLessThanOrEqual(1);
  await expect(downloadButton(page)).toBeDisabled();
  const saved = await pixelsOf(await save(page));
  expect(saved.width * saved.height).toBe(4032 * 3024);
  expect([...origins]).toEqual([`GET ${origin}`]);
});
