/** What phones and other browsers are documented to do, imitated in Chromium. */
import { devices, expect } from '@playwright/test';
import { compare } from '../src/metrics/metrics.ts';
import { checkpoint, hasPytorch } from '../test/support/checkpoints.ts';
import { scene } from '../test/support/pictures.ts';
import {
  done,
  dragIn,
  noisyFile,
  open,
  pixelsOf,
  save,
  test as appTest,
  workerOf,
} from './support/app.ts';
import { startHost } from './support/host.ts';

const { userAgent, viewport, hasTouch } = devices['iPhone 13'];

const test = appTest.extend<{ host: Awaited<ReturnType<typeof startHost>> }>({
  // oxlint-disable-next-line no-empty-pattern
  host: async ({}, provide) => {
    const host = await startHost({ isolated: true });
    await provide(host);
    host.stop();
  },
  baseURL: ({ host }, provide) => provide(host.url),
});

async function denoises(page, name = 'a.png') {
  await open(page, await noisyFile(name, 64, 64));
  expect(compare(scene(64, 64), await pixelsOf(await save(page))).psnr).toBeGreaterThan(30);
}

const hurry = () => {
  const wait = setTimeout;
  self.setTimeout = ((task, ms) => wait(task, ms >= 20_000 ? ms / 4 : ms)) as any;
};

test.describe('on an iPhone', () => {
  test.use({ userAgent, viewport, hasTouch });

  test('WASM asks for less memory and fewer threads, and steps down when refused', async ({
    page,
    host,
  }) => {
    host.before(/(files|network)\.worker/, () => {
      Object.defineProperty(WorkerNavigator.prototype, 'hardwareConcurrency', { value: 10 });
      const asked: number[] = ((self as any).asked = []);
      WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
        construct(Memory, [limits]) {
          asked.push(limits.maximum / 16);
          if (limits.maximum > 8192) throw new RangeError('Out of memory');
          return new Memory(limits);
        },
      });
    });
    await page.goto('/');
    await denoises(page);
    for (const worker of ['files', 'network'] as const)
      expect(await workerOf(page, worker).evaluate('asked')).toEqual([1024, 512]);
    expect(page.workers().filter((worker) => worker.url().includes('ort-wasm'))).toHaveLength(3);
    await expect(page.locator('input[type=file]')).not.toHaveAttribute('accept');
  });

  test('the network runs on one thread where more are refused', async ({ page, host }) => {
    host.before(/network\.worker/, () => {
      Object.defineProperty(WorkerNavigator.prototype, 'hardwareConcurrency', { value: 4 });
      self.Worker = function () {
        throw new Error('Too many workers');
      } as any;
    });
    await page.goto('/');
    await denoises(page);
    await expect(page.getByLabel('Messages')).toContainText('restarted it');
  });

  test.describe(() => {
    test.use({ serviceWorkers: 'allow' });

    test('the offline badge stays true, and says that installing keeps the app', async ({
      page,
      context,
    }) => {
      await page.goto('/');
      const badge = page.getByRole('button', { name: /Ready offline for 7 days/ });
      await badge.click();
      await expect(page.getByLabel('Messages')).toContainText('Add to Home Screen');
      await context.route(/\.weights$/, (route) => route.abort());
      await page.evaluate(async () => {
        for (const name of await caches.keys()) await caches.delete(name);
        document.dispatchEvent(new Event('visibilitychange'));
      });
      await expect(badge).toBeHidden();
    });
  });
});

test('codecs that hang while starting are tried again, and then named', async ({ page, host }) => {
  host.before(/pictures\.worker/, hurry);
  host.before(/files\.worker/, (nth) => {
    if (nth <= 4) Worker.prototype.postMessage = () => {};
  });
  await page.goto('/');
  await expect.poll(() => host.requests.join()).toContain('files.worker');
  await page.locator('input[type=file]').setInputFiles(await noisyFile('a.png', 64, 64));
  await expect(page.getByRole('alert')).toContainText(/a\.png: the picture codecs would not start/);
  await denoises(page, 'b.png');
});

test('a checkpoint is kept where no Blob can be, and nothing asks to persist before that', async ({
  page,
  host,
}) => {
  test.skip(!hasPytorch);
  host.before(/pictures\.worker/, () => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if ([value, value.file].some((part) => part instanceof Blob)) throw new Error('No Blobs');
      return put.call(this, value, key);
    };
  });
  await page.addInitScript(() => {
    StorageManager.prototype.persist = async () => ((self as any).persisted = true);
  });
  await page.goto('/');
  await denoises(page);
  expect(await page.evaluate('self.persisted')).toBeUndefined();
  await dragIn(page, checkpoint('deamnet-grey.zip.pth'));
  await expect(page.getByRole('listitem', { name: 'deamnet-grey.zip.pth' })).toBeVisible();
  expect(await page.evaluate('self.persisted')).toBe(true);

  await page.addInitScript(() => delete (Navigator.prototype as any).storage);
  await page.reload();
  await dragIn(page, checkpoint('deamnet-grey.legacy.pth'));
  await expect(page.getByRole('listitem', { name: /\.pth/ })).toHaveCount(2);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a screen that fails to load can be tried again, and the photo is still there', async ({
  page,
  context,
}) => {
  await context.route(/assets\/extras/, (route) => route.abort());
  await page.goto('/');
  await open(page, await noisyFile('a.png', 64, 64));
  await done(page);
  await page.getByRole('link', { name: 'Playground' }).click();
  await expect(page.getByRole('alert')).toContainText('could not be loaded');
  await context.unrouteAll();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByTestId('pane-clean')).toContainText('∞');
  await page.getByRole('link', { name: 'Photo', exact: true }).click();
  await done(page);
});
