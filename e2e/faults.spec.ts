import { expect } from '@playwright/test';
import { compare } from '../src/metrics/metrics.ts';
import { scene } from '../test/support/pictures.ts';
import {
  done,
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

for (const worker of ['engine', 'studio'] as const) {
  test(`a job finishes after the ${worker} worker is killed`, async ({ page }) => {
    await open(page, await noisyFile('a.png', 1700, 1000));
    await expect(page.getByText(/s left/)).toBeVisible();
    await workerOf(page, worker).evaluate(() => self.close());
    await expect(page.getByLabel('Messages')).toContainText(/worker stopped.*restarted it/);
    await expectClean(await save(page), 1700, 1000);
  });
}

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
    await workerOf(page, 'engine').evaluate(() => {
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
    await workerOf(page, 'engine').evaluate(
      () => void (GPUComputePassEncoder.prototype.dispatchWorkgroups = () => undefined),
    );
    await page.getByLabel('Network').selectOption('vdn');
    await expect(page.getByLabel('Messages')).toContainText("differed from the CPU's");
    await expectClean(await save(page), 16, 16);
  });
});
