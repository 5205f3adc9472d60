/** Drives the production build in Chromium. */
import type { AddressInfo } from 'node:net';
import { chromium, type Browser, type Page } from '@playwright/test';
import { serve } from '../src/cli/serve.ts';
import { findChromium } from '../test/support/chromium.ts';

export interface Tally {
  pixels: number;
  milliseconds: number;
  /** Answer each tile with itself, as an infinitely fast GPU would. */
  instant: boolean;
}

/** A global of the network worker, once it is watched. */
declare const tally: Tally;

export interface WatchedNetwork {
  /** Sets the counts to zero, and whether tiles are answered at once. */
  restart(instant: boolean): Promise<unknown>;
  counts(): Promise<Tally>;
}

export function launch(): Promise<Browser> {
  const args = process.env['DEGRAIN_CHROMIUM_FLAGS']?.split(' ') ?? [];
  return chromium.launch({ executablePath: findChromium(), args });
}

export async function withPage(
  measure: (page: Page) => Promise<void>,
  build = 'dist',
): Promise<void> {
  const server = await serve(build, 0);
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
  page.setDefaultTimeout(1_800_000);
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await page.getByText('Ready offline').waitFor();
  await measure(page);
  await browser.close();
  server.close();
}

/** Polls on every frame. Playwright's own waits back off, which would add to the times. */
export const until = (page: Page, pattern: RegExp): Promise<unknown> =>
  page.waitForFunction(
    (source) =>
      new RegExp(source).test(document.body.textContent) &&
      !document.querySelector('[aria-busy=true]'),
    pattern.source,
  );

export async function drop(page: Page, path: string): Promise<void> {
  await page.locator('input[type=file]').setInputFiles(path);
  await page.waitForFunction(() => /Denoising|Opening/.test(document.body.textContent));
}

/** While a file opens, the page still shows the one before. */
export const OPENED = /^(?![^]*Opening)/;
const DENOISED = new RegExp(`${OPENED.source}[^]*Denoised in`);

export async function download(
  page: Page,
  ready = DENOISED,
  button = /^Download(?! all)/,
): Promise<void> {
  await until(page, ready);
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).dispatchEvent('click'),
  ]);
  await saved.path();
}

/** Listens in on the network worker's messages, to count what the network itself does. */
export async function watchNetwork(page: Page): Promise<WatchedNetwork> {
  await page.getByAltText('Coffee sample').click();
  await download(page);
  const network = page.workers().findLast((worker) => worker.url().includes('network.worker'))!;
  await network.evaluate(() => {
    const counts: Tally = { pixels: 0, milliseconds: 0, instant: false };
    const post = self.postMessage.bind(self) as (...parts: unknown[]) => void;
    let start = 0;
    // Comlink's listener comes first, so step in where it reads the message.
    const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')!;
    Object.defineProperty(MessageEvent.prototype, 'data', {
      get(this: MessageEvent): unknown {
        const data = get!.call(this);
        const task = data?.argumentList?.[0]?.value;
        start = task?.role === 'denoise' ? performance.now() : 0;
        if (start) counts.pixels += task.tile.width * task.tile.height;
        const answered = start && counts.instant;
        if (answered) {
          const value = task.tile.data.slice();
          post({ id: data.id, type: 'RAW', value }, [value.buffer]);
        }
        return Object.defineProperty(this, 'data', { value: answered ? null : data }).data;
      },
    });
    const postMessage = (...parts: unknown[]): void => {
      if (start) counts.milliseconds += performance.now() - start;
      post(...parts);
    };
    Object.assign(self, { tally: counts, postMessage });
  });
  return {
    restart: (instant) =>
      network.evaluate((fresh) => Object.assign(tally, fresh), {
        pixels: 0,
        milliseconds: 0,
        instant,
      }),
    counts: () => network.evaluate(() => tally),
  };
}

/** Gives the milliseconds of the longest main-thread task from now on. Under 50 counts as 0. */
export async function watchTasks(page: Page): Promise<() => Promise<number>> {
  await page.evaluate(() => {
    const longest = { value: 0 };
    new PerformanceObserver(
      (list) =>
        (longest.value = Math.max(
          longest.value,
          ...list.getEntries().map(({ duration }) => duration),
        )),
    ).observe({ type: 'longtask' });
    Object.assign(window, { longest });
  });
  return () => page.evaluate<number>('longest.value');
}
