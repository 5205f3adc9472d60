import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { serve } from '../../src/cli/serve.ts';
import { ROOT, scratch } from '../../test/support/paths.ts';
import { decode, encode, onDisk, scene } from '../../test/support/pictures.ts';

export const DIST = join(ROOT, 'dist');

/** Serves the production build, and fails any test in which the page throws or breaks its policy. */
export const test = base.extend<object, { origin: string }>({
  origin: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const server = await serve(DIST, 0);
      await provide(`http://127.0.0.1:${(server.address() as any).port}`);
      server.close();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ origin }, provide) => provide(origin),
  page: async ({ page }, provide) => {
    const faults: string[] = [];
    page.on(
      'pageerror',
      (error) => /GPU device was lost/.test(error.message) || faults.push(error.message),
    );
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    await provide(page);
    expect(faults).toEqual([]);
  },
});

export const downloadButton = (page: Page) =>
  page.getByRole('button', { name: /^Download(?! all)/ });
export const allButton = (page: Page) => page.getByRole('button', { name: 'Download all' });
export const frame = (page: Page, name: string) =>
  page.getByLabel('Filmstrip').getByRole('listitem', { name, exact: true });
export const warns = (page: Page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
export const done = (page: Page) => expect(downloadButton(page)).toBeEnabled({ timeout: 150_000 });
export const pick = (page: Page, ...paths: string[]) =>
  page.locator('input[type=file]').setInputFiles(paths);

export async function open(page: Page, path: string) {
  await pick(page, path);
  await expect(page.getByRole('heading', { name: basename(path), exact: true })).toBeVisible();
}

/** Sends a real drop or paste event that carries the files. */
export async function send(page: Page, type: 'drop' | 'paste', ...paths: string[]) {
  await page.getByRole('banner').waitFor();
  const files = paths.map((path) => [basename(path), readFileSync(path, 'base64')]);
  await page.evaluate(
    ([kind, contents]) => {
      const data = new DataTransfer();
      for (const [name, text] of contents)
        data.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
      const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      document.body.dispatchEvent(
        kind === 'drop' ? new DragEvent(kind, options) : new ClipboardEvent(kind, options),
      );
    },
    [type, files] as const,
  );
}

/** Drags files or folders in from outside the browser. */
export async function dragIn(page: Page, ...files: string[]) {
  await page.getByRole('banner').waitFor();
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 300,
      y: 400,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

export async function save(page: Page, button: Locator = downloadButton(page)) {
  await expect(button).toBeEnabled({ timeout: 150_000 });
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  const path = join(scratch(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export const pixelsOf = async (path: string) => (await decode(readFileSync(path))).raster;

export async function noisyFile(name: string, width: number, height: number, folder?: string) {
  const format = name.endsWith('.jpg') ? 'jpeg' : 'png';
  return onDisk(await encode(scene(width, height, { sigma: 25 }), { format }), name, folder);
}

export async function setBackend(page: Page, name: 'WebGPU' | 'WASM') {
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('radio', { name }).check();
  await page.keyboard.press('Escape');
  await expect(page.getByTestId('backend')).toContainText(name);
}

export const workerOf = (page: Page, name: 'network' | 'pictures' | 'files') =>
  page.workers().findLast((worker) => worker.url().includes(`${name}.worker`))!;

/** What is on the screen, once the viewer has caught up. */
export async function shown(page: Page, pane = 0) {
  await expect(page.locator('canvas[aria-busy=true]')).toHaveCount(0);
  const surface = page.locator('.surface').nth(pane);
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('.tag, .divider, .pane::after { opacity: 0 }');
    document.adoptedStyleSheets = [sheet];
  });
  return (await decode(await surface.screenshot({ caret: 'initial' }))).raster;
}
