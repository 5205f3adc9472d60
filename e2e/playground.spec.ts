import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { PUBLISHED } from '../src/checkpoints/published.ts';
import { toFloat } from '../src/image/raster.ts';
import { compare } from '../src/metrics/metrics.ts';
import { CLI, ROOT, scratch } from '../test/support/paths.ts';
import { encode, onDisk, scene } from '../test/support/pictures.ts';
import { dragIn, noisyFile, pick, pixelsOf, save, test, workerOf } from './support/app.ts';
import { startHost } from './support/host.ts';

const pane = (page: Page, id: string) => page.getByTestId(`pane-${id}`);
const view = (page: Page, name: string) => page.getByRole('radio', { name, exact: true }).check();
const evaluate = (...args: string[]) =>
  JSON.parse(
    spawnSync(process.execPath, [CLI, 'eval', ...args, '--json'], { encoding: 'utf8' }).stdout,
  );

async function figure(page: Page, id: string, pattern = /([\d.]+) dB/) {
  await expect(pane(page, id)).toContainText(pattern);
  return Number(pattern.exec(await pane(page, id).innerText())![1]);
}

test('a link reproduces an experiment, whose figures are those of degrain eval', async ({
  page,
  context,
}) => {
  await page.goto('/#/playground');
  await expect(pane(page, 'clean')).toContainText('∞ dB · SSIM 1.0000');
  await page.getByLabel('Kind').selectOption('case1');
  await page.getByLabel('Seed').fill('7');
  await page.getByLabel('DeamNet stages').fill('2');
  await expect(page).toHaveURL(/kind=case1.*seed=7.*stages=2/);
  const other = await context.newPage();
  await other.goto(page.url());

  const folder = scratch();
  copyFileSync(join(ROOT, 'public/samples/chelsea.png'), join(folder, 'a.png'));
  for (const [model, ...more] of [['deamnet', '--stages', '2'], ['vdn']]) {
    const { psnr, ssim } = evaluate(
      folder,
      '--noise',
      'case1',
      '--seed',
      '7',
      '--model',
      model,
      ...more,
    );
    for (const tab of [page, other])
      await expect(pane(tab, model)).toContainText(
        `${psnr.toFixed(2)} dB · SSIM ${ssim.toFixed(4)}`,
      );
  }
});

test('bad values in a link fall back, and controls act at once', async ({ page }) => {
  await page.goto(
    '/#/playground?sample=../x&kind=pink&sigma=1e9&seed=-1&deamnet=../gone&view=%E0&grey=true',
  );
  expect(await figure(page, 'noisy')).toBeCloseTo(20.17, 1);
  await expect(page.getByLabel('Grey')).toBeChecked();
  await page.getByLabel('σ', { exact: true }).fill('50');
  await expect(pane(page, 'noisy')).toContainText(/14\.\d\d dB/);
  expect(await figure(page, 'deamnet')).toBeGreaterThan(26);

  await page.getByLabel('Kind').selectOption('impulse');
  await expect(
    page.getByText('VDN Gaussian was not trained on salt and pepper noise.'),
  ).toBeVisible();
  await page.getByLabel('Kind').selectOption('poisson');
  await page.getByLabel('Compress as JPEG').check();
  await expect(page.getByLabel('Second')).toContainText('Auto (VDN Photo)');
  expect(await figure(page, 'vdn')).toBeGreaterThan((await figure(page, 'noisy')) + 5);

  await view(page, 'Split');
  await page.getByLabel('Left').selectOption('vdn');
  await page.getByRole('slider', { name: 'Split position' }).press('ArrowLeft');
  await expect(page.getByRole('slider', { name: 'Split position' })).toHaveAttribute(
    'aria-valuenow',
    '48',
  );
  for (let i = 0; i < 3; i++) await page.getByRole('button', { name: 'Zoom in' }).click();
  expect(await figure(page, 'vdn', /In view: ([\d.]+) dB/)).not.toBe(await figure(page, 'vdn'));
});

test('maps, stages and gates are shown with scales, and can be saved', async ({ page }) => {
  await page.goto('/#/playground');
  const final = await figure(page, 'deamnet');
  const saved = await pixelsOf(
    await save(page, page.getByRole('button', { name: 'Save DeamNet Gaussian as a picture' })),
  );
  expect(compare(await pixelsOf(join(ROOT, 'public/samples/chelsea.png')), saved).psnr).toBeCloseTo(
    final,
    1,
  );

  await view(page, 'Stages');
  expect(await figure(page, 'stage-4')).toBe(final);
  expect(await figure(page, 'stage-1')).toBeLessThan(final);
  await expect(pane(page, 'gate-4')).toContainText('Gate β');
  for (const [name, id, label] of [
    ['Removed noise', 'removed', 'Noisy − denoised'],
    ['Error', 'error', 'Absolute error'],
    ['SSIM map', 'ssim', 'SSIM'],
  ]) {
    await view(page, name);
    await expect(pane(page, `${id}-vdn`).locator('.legend')).toContainText(label);
  }

  await view(page, 'σ map');
  await page.getByLabel('Kind').selectOption('painted');
  await expect(pane(page, 'sigma-true')).toContainText('mean 30.00');
  await page.getByRole('application', { name: /σ map/ }).click({ position: { x: 60, y: 60 } });
  await expect(pane(page, 'sigma-true')).toContainText('mean 30.45');
  expect(Math.abs((await figure(page, 'sigma-vdn', /mean ([\d.]+)/)) - 30.45)).toBeLessThan(3);
  await expect(page).toHaveURL(/painted=[\d.]*75/);
  // Two strokes along rows, each in one jump.
  const map = (await page.getByRole('application', { name: /σ map/ }).boundingBox())!;
  for (const y of [map.y + 5, map.y + map.height - 5]) {
    await page.mouse.move(map.x + 5, y);
    await page.mouse.down();
    await page.mouse.move(map.x + map.width + 20, y);
    await page.mouse.up();
  }
  await expect(page).toHaveURL(/painted=(75\.){12}.*(\.75){12}&/);
  expect(
    await pixelsOf(await save(page, page.getByRole('button', { name: 'Save True as a picture' }))),
  ).toMatchObject({ width: 451, bands: 3 });
});

test('the sweep falls with σ, and peaks where DeamNet is told the truth', async ({ page }) => {
  await page.goto('/#/playground?view=sweep');
  await pick(
    page,
    onDisk(await encode(await pixelsOf(join(ROOT, 'public/samples/coffee.png'))), 'own.png'),
  );
  await expect(page.getByText(/but not own.png/)).toBeVisible();
  await expect(page.locator('.scroller[aria-busy=false]')).toBeVisible({ timeout: 120_000 });
  const row = async (plot: RegExp) =>
    (
      await page
        .getByRole('region', { name: plot })
        .getByRole('row', { name: /DeamNet Gaussian/ })
        .getByRole('cell')
        .allInnerTexts()
    ).map(Number);
  const [byLevel, byTold] = [await row(/noise grows/), await row(/wrong σ/)];
  expect(byLevel).toEqual(byLevel.toSorted((a, b) => b - a));
  expect([byTold.indexOf(Math.max(...byTold)), byTold[4]]).toEqual([4, byLevel[2]]);
});

test("a folder's table and CSV match degrain eval, and names stay text", async ({ page }) => {
  const [clean, pairs] = [join(scratch(), 'gt'), scratch()];
  mkdirSync(clean);
  onDisk(await encode(scene(64, 48)), '=1+1,"x".png', clean);
  onDisk(await encode(scene(48, 40, { bands: 1 })), 'é.png', clean);
  for (const half of ['gt', 'noisy']) mkdirSync(join(pairs, half));
  onDisk(await encode(scene(64, 48)), 'a.png', join(pairs, 'gt'));
  await noisyFile('a.jpg', 64, 48, join(pairs, 'noisy'));

  onDisk('', 'ü.png', clean);

  await page.goto('/#/playground?seed=3');
  await dragIn(page, clean);
  await expect(page.getByRole('row', { name: /ü.png.*the file is empty/ })).toHaveCount(2);
  await page.getByRole('link', { name: 'Photo', exact: true }).click();
  await page.getByRole('link', { name: 'Playground' }).click();
  await page.locator('[role=progressbar], progress, table').first().waitFor();
  await expect(page.getByRole('progressbar')).toHaveCount(0, { timeout: 1 });
  const csv = readFileSync(
    await save(page, page.getByRole('button', { name: 'Save as CSV' })),
    'utf8',
  );
  expect(csv).toMatch(/^\uFEFFpicture,.*\r\n"'=1\+1,""x"".png","DeamNet Gaussian",.*\r\n"é.png"/);
  const mean = Number(/"Mean","VDN Gaussian",[^,]+,[^,]+,([^,]+)/.exec(csv)![1]);
  expect(mean).toBeCloseTo(
    evaluate(clean, '--noise', 'gaussian:25', '--seed', '3', '--model', 'vdn').psnr,
    3,
  );

  await dragIn(page, pairs);
  await expect(
    page.getByRole('region', { name: 'VDN Photo' }).getByRole('row', { name: /Mean/ }),
  ).toContainText(evaluate(pairs).psnr.toFixed(2));
});

test('work stops when the screen is left', async ({ page }) => {
  await page.goto('/#/playground');
  await figure(page, 'vdn');
  const pictures = workerOf(page, 'pictures');
  await pictures.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (...args: any) {
      (self as any).sent++;
      postMessage.apply(this, args);
    };
    (self as any).sent = 0;
  });
  const sent = () => pictures.evaluate(() => (self as any).sent as number);
  await view(page, 'Sweep');
  await expect.poll(sent).toBeGreaterThan(1);
  await page.getByRole('link', { name: 'Photo', exact: true }).click();
  await page.waitForTimeout(500);
  const onLeaving = await sent();
  await page.waitForTimeout(3000);
  expect(await sent()).toBe(onLeaving);
});

test('one click shows a Gaussian model failing on real noise, as a link and a figure', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/#/playground');
  await page.getByRole('button', { name: /Gaussian model on real noise/ }).click();
  await expect(pane(page, 'deamnet')).toContainText('VDN Gaussian');
  await expect(pane(page, 'vdn')).toContainText('VDN Photo');
  const photo = await figure(page, 'vdn');
  expect(photo).toBeGreaterThan((await figure(page, 'deamnet')) + 2);
  const folder = scratch();
  copyFileSync(join(ROOT, 'public/samples/chelsea.png'), join(folder, 'a.png'));
  expect(evaluate(folder, '--noise', 'camera:12800', '--clip').psnr).toBeCloseTo(photo, 1);

  const saved = await pixelsOf(
    await save(page, page.getByRole('button', { name: 'Save as a figure' })),
  );
  const cat = await pixelsOf(join(ROOT, 'public/samples/chelsea.png'));
  const corner = { x: 0, y: 0, width: 150, height: 100 };
  expect(saved.width).toBeGreaterThan(4 * cat.width);
  expect(toFloat(saved, { ...corner, x: 12, y: 12 }).data).toEqual(toFloat(cat, corner).data);
  const caption = toFloat(saved, { x: 12, y: cat.height + 30, width: cat.width, height: 60 });
  expect(caption.data.filter((value) => value < 0.3).length).toBeGreaterThan(500);

  await page.getByRole('button', { name: 'Copy link' }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await pick(page, await noisyFile('own.png', 48, 32));
  await expect(page).toHaveURL(/sample=own/);
  await page.getByRole('link', { name: 'Playground' }).click();
  await expect(page).toHaveURL(/sample=own.*kind=camera/);
  await page.goto(link);
  await expect(pane(page, 'vdn')).toContainText(`${photo.toFixed(2)} dB`);
});

test('a missing model is named, and no other stands in for it', async ({ page }) => {
  await page.goto(`/#/playground?vdn=${PUBLISHED[4].blob}`);
  await expect(page.getByRole('alert')).toContainText(`uses ${PUBLISHED[4].name}, which is not in`);
  await expect(page.getByRole('button', { name: 'Get' })).toBeVisible();
  await expect(page.getByText(/dB/)).toHaveCount(0);
  await page.getByRole('button', { name: 'Use an included model' }).click();
  await expect(pane(page, 'vdn')).toContainText(/VDN Gaussian.*dB/);
  await page.getByRole('button', { name: 'Models' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'In use' })).toHaveText([
    /VDN Gaussian/,
    /DeamNet Gaussian/,
  ]);
});

test('a sample or a model that fails to load can be tried again', async ({ page }) => {
  const host = await startHost({ isolated: true });
  host.refused = /chelsea\.png/;
  await page.goto(`${host.url}#/playground`);
  await expect(page.getByRole('alert')).toContainText('The sample could not be loaded');
  host.refused = /deamnet\.weights/;
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('alert')).toContainText('Part of the app could not be loaded');
  host.refused = undefined;
  await page.getByRole('button', { name: 'Try again' }).click();
  expect(await figure(page, 'deamnet')).toBeGreaterThan(30);
  host.stop();
});
