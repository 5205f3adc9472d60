import { expect } from '@playwright/test';
import { compare } from '../src/metrics/metrics.ts';
import { scratch } from '../test/support/paths.ts';
import { scene } from '../test/support/pictures.ts';
import {
  done,
  dragIn,
  noisyFile,
  open,
  pixelsOf,
  save,
  setBackend,
  test,
  workerOf,
} from './support/app.ts';

test.beforeEach(({ page }) => page.goto('/'));

const expectClean = async (path: string, width: number, height: number) =>
  expect(compare(scene(width, height), await pixelsOf(path)).psnr).toBeGreaterThan(30);

for (const worker of ['network', 'pictures'] as const) {
  test(`a job finishes after the ${worker} worker is killed`, async ({ page }) => {
    await open(page, await noisyFile('a.png', 1700, 1000));
    await expect(page.getByText(/s left/)).toBeVisible();
    await workerOf(page, worker).evaluate(() => self.close());
    await expect(page.getByLabel('Messages')).toContainText(/worker stopped.*restarted it/);
    await expectClean(await save(page), 1700, 1000);
  });
}

test("a folder's table is finished after the pictures worker is killed", async ({ page }) => {
  const folder = scratch();
  for (const name of 'abcd') await noisyFile(`${name}.png`, 400, 300, folder);
  await page.goto('/#/playground');
  await dragIn(page, folder);
  await expect(page.getByRole('progressbar')).toHaveAttribute('value', /^0\.[1-4]/);
  await workerOf(page, 'pictures').evaluate(() => self.close());
  await expect(page.getByLabel('Messages')).toContainText(/worker stopped/);
  await expect(page.getByRole('row', { name: /Mean/ })).toHaveCount(2, { timeout: 120_000 });
});

test('the benchmark goes on after the pictures worker is killed', async ({ page }) => {
  await page.goto('/#/benchmark');
  await page.getByRole('button', { name: 'Run the benchmark' }).click();
  const progress = async () => Number(await page.getByRole('progressbar').getAttribute('value'));
  await expect.poll(progress).toBeGreaterThan(0);
  await workerOf(page, 'pictures').evaluate(() => self.close());
  await expect(page.getByLabel('Messages')).toContainText(/worker stopped/);
  const then = await progress();
  await expect.poll(progress).toBeGreaterThan(then);
});

test('a network worker that fails to start is not left behind', async ({ page, context }) => {
  await context.route(/ort-wasm.*\.packed$/, (route) => route.abort());
  await page.reload();
  await open(page, await noisyFile('a.png', 64, 64));
  await expect(page.getByLabel('Messages')).toContainText('could not be loaded');
  await expect.poll(() => workerOf(page, 'network')).toBeUndefined();
  await context.unrouteAll();
  await open(page, await noisyFile('b.png', 64, 64));
  await expectClean(await save(page), 64, 64);
});

test('saving works after the codecs die', async ({ page }) => {
  await open(page, await noisyFile('a.png', 64, 64));
  await done(page);
  await workerOf(page, 'files').evaluate(() => self.close());
  await expectClean(await save(page), 64, 64);
});

test.describe('on WebGPU', () => {
  test.beforeEach(async ({ page }) => {
    await setBackend(page, 'WebGPU');
    await open(page, await noisyFile('first.png', 16, 16));
    await done(page);
  });

  test('a job finishes after the device is destroyed under it', async ({ page }) => {
    await workerOf(page, 'network').evaluate(() => {
      const { createCommandEncoder } = GPUDevice.prototype;
      GPUDevice.prototype.createCommandEncoder = function (...args) {
        this.destroy();
        return createCommandEncoder.apply(this, args);
      };
    });
    await open(page, await noisyFile('a.png', 48, 48));
    await expectClean(await save(page), 48, 48);
    await expect(page.getByLabel('Messages')).toContainText(/WebGPU.* failed.*went on/);
  });

  test('a GPU that silently skips its work is caught before a new model trusts it', async ({
    page,
  }) => {
    await workerOf(page, 'network').evaluate(
      () => void (GPUComputePassEncoder.prototype.dispatchWorkgroups = () => undefined),
    );
    await page.getByLabel('Network').selectOption('vdn');
    await expect(page.getByLabel('Messages')).toContainText("differed from the CPU's");
    await expectClean(await save(page), 16, 16);
  });
});
