import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { compare } from '../src/metrics/metrics.ts';
import { checkpoint, hasPytorch } from '../test/support/checkpoints.ts';
import { hasShared, shared } from '../test/support/paths.ts';
import { onDisk, scene } from '../test/support/pictures.ts';
import { shoot } from '../test/support/raw.ts';
import { done, dragIn, noisyFile, open, pixelsOf, save, setBackend, test } from './support/app.ts';
import { startHost } from './support/host.ts';

const readyOffline = (page: Page) => expect(page.getByText('Ready offline')).toBeVisible();

async function denoisesJpeg(page: Page, name = 'a.jpg') {
  await open(page, await noisyFile(name, 48, 40));
  expect(compare(scene(48, 40), await pixelsOf(await save(page))).psnr).toBeGreaterThan(28);
}

test('where isolation is impossible, the page says why', async ({ page }) => {
  const host = await startHost();
  await page.goto(host.url);
  await expect(page.getByRole('alert')).toContainText('does not send the isolation headers');
  host.stop();
});

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('after one visit, with a download cut short on the way, everything works with no server', async ({
    page,
  }) => {
    const host = await startHost({ isolated: true });
    host.cut = /vips-heif.*wasm/;
    await page.goto(host.url);
    await expect(page.getByText('Not yet offline')).toBeVisible();
    host.cut = undefined;
    await readyOffline(page);
    host.stop();
    await page.reload();

    await denoisesJpeg(page);
    for (const model of ['deamnet-photo', 'vdn', 'deamnet']) {
      await page.getByLabel('Network').selectOption(model);
      await done(page);
    }
    await page.getByLabel('Network').selectOption('vdn-photo');
    if (hasShared) {
      await open(page, shared('data/formats/heic/RGB_10__128x128.heif'));
      expect(await pixelsOf(await save(page))).toMatchObject({ width: 128, white: 65535 });
    }
    await open(page, onDisk(shoot(scene(120, 100), { well: 500 }), 'raw.dng'));
    expect(await save(page)).toMatch(/raw-denoised\.dng$/);
    await denoisesJpeg(page, 'b.jpg');
    await page.getByRole('link', { name: 'Playground' }).click();
    await expect(page.getByTestId('pane-vdn')).toContainText(/3\d\.\d\d dB/);
    await page.getByRole('link', { name: 'Photo', exact: true }).click();
    await page.getByRole('button', { name: 'Settings' }).click();
    const [licences] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: 'Licences' }).click(),
    ]);
    for (const text of ['GNU GENERAL PUBLIC', '© Microsoft', 'Alliance for Open Media'])
      await expect(licences.locator('body')).toContainText(text);
    await licences.close();
    await page.keyboard.press('Escape');
    await expect(page.getByLabel('Messages')).toBeEmpty();

    // This device had no use for the GPU's runtime.
    expect(host.requests.filter((name) => /jspi|asyncify/.test(name))).toEqual([]);
    await page.getByRole('button', { name: 'Settings' }).click();
    await page.getByRole('radio', { name: 'WebGPU' }).check();
    await page.keyboard.press('Escape');
    await denoisesJpeg(page, 'c.jpg');
    await expect(page.getByLabel('Messages')).toContainText('went on with the CPU');
  });

  test('nothing is fetched ahead of the first photo, and a GPU runtime that was used stays', async ({
    page,
  }) => {
    const host = await startHost({ isolated: true });
    await page.goto(host.url);
    await readyOffline(page);
    const place = (pattern: RegExp) => host.requests.findIndex((name) => pattern.test(name));
    expect(place(/heif|libraw|deamnet|vdn-raw/)).toBeGreaterThan(place(/vdn-photo\.denoise/));

    await setBackend(page, 'WebGPU');
    await denoisesJpeg(page);
    host.stop();
    await page.reload();
    await denoisesJpeg(page);
    await expect(page.getByTestId('backend')).toContainText('WebGPU');
    await expect(page.getByLabel('Messages')).toBeEmpty();
  });

  test('a model that is stored on demand can be asked for, and then works offline', async ({
    page,
  }) => {
    const host = await startHost({ isolated: true });
    await page.goto(host.url);
    await readyOffline(page);
    await page.goto(`${host.url}#/playground?view=sweep`);
    await expect(page.getByRole('row', { name: /DeamNet Gaussian/ }).first()).toContainText(/\d/);
    await page.getByRole('link', { name: 'Photo', exact: true }).click();
    expect(host.requests.filter((name) => name.includes('vdn-best'))).toEqual([]);
    await page.getByRole('button', { name: 'Models' }).click();
    const entry = page.getByRole('listitem', { name: 'VDN Gaussian, Best' });
    await expect(entry).toContainText('Not stored yet');
    await page.getByRole('button', { name: 'Store all' }).click();
    await expect(entry).toContainText('Stored for offline use');
    host.stop();
    await entry.getByRole('button', { name: 'Use' }).click();
    await page.keyboard.press('Escape');
    await denoisesJpeg(page);
  });

  test('a host with no headers, under a sub-path, takes one reload, and receives shared files', async ({
    page,
  }) => {
    const host = await startHost({ base: '/some/where/' });
    let loads = 0;
    page.on('request', (request) => request.isNavigationRequest() && loads++);
    await page.goto(host.url);
    await page.getByRole('banner').waitFor();
    await denoisesJpeg(page);
    expect(loads).toBe(2);

    const session = await page.context().newCDPSession(page);
    expect((await session.send('Page.getAppManifest')).errors).toEqual([]);
    await page.evaluate(
      async (bytes) => {
        const { share_target: target } = await (await fetch('manifest.webmanifest')).json();
        const form = Object.assign(document.createElement('form'), {
          action: target.action,
          method: target.method,
          enctype: target.enctype,
        });
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(bytes)], 'shared é.png'));
        form.append(
          Object.assign(document.createElement('input'), {
            type: 'file',
            name: target.params.files[0].name,
            files: data.files,
          }),
        );
        document.body.appendChild(form).submit();
      },
      [...readFileSync(await noisyFile('a.png', 16, 16))],
    );
    await expect(page.getByRole('heading', { name: 'shared é.png' })).toBeVisible();
    expect(await page.evaluate(() => caches.keys())).toHaveLength(1);
    expect(host.requests).not.toContain('share');
    host.stop();
  });

  test('an update waits its turn, fetches only what changed, and keeps what was stored', async ({
    page,
    context,
  }) => {
    const host = await startHost({ isolated: true });
    await page.goto(host.url);
    await readyOffline(page);
    await setBackend(page, 'WASM');
    if (hasPytorch) {
      await dragIn(page, checkpoint('deamnet-grey.zip.pth'));
      await page.getByRole('button', { name: 'Close' }).click();
    }

    host.publish('index.html', (html) => html.replace('<title>Degrain', '<title>Degrain next'));
    host.publish('models/catalogue.json', (json) => json.replace('VDN Photo', 'VDN Next'));
    host.requests.length = 0;
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    const update = page.getByRole('button', { name: 'Update' });
    await expect(update).toBeEnabled();
    expect(new Set(host.requests)).toEqual(
      new Set(['service-worker.js', 'index.html', 'models/catalogue.json']),
    );

    const other = await context.newPage();
    await other.goto(host.url);
    await expect(other).toHaveTitle('Degrain');
    await update.click();
    await expect(page.getByLabel('Messages')).toContainText('other tabs');
    await other.close();

    await open(page, await noisyFile('large.jpg', 2400, 1800));
    await expect(update).toBeDisabled();
    await expect(page.getByLabel('Network')).toContainText('VDN Photo');
    await page.getByRole('button', { name: 'Cancel' }).click();
    host.stop();
    // Requests that never let up, as from workers that are still loading.
    await page.evaluate(() => void setInterval(() => fetch('models/vdn.weights'), 2));
    await update.click();
    await expect(page).toHaveTitle('Degrain next');
    await denoisesJpeg(page);
    await expect(page.getByLabel('Network')).toContainText(
      hasPytorch ? /VDN Next.*deamnet-grey/ : 'VDN Next',
    );
    await page.getByRole('button', { name: 'Settings' }).click();
    await expect(page.getByRole('radio', { name: 'WASM' })).toBeChecked();
  });
});
