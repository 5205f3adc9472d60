/** Benchmarks of the production build in Chromium. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { median } from '../src/experiment/benchmark.ts';
import {
  download,
  drop,
  until,
  watchNetwork,
  watchTasks,
  withPage,
  type Tally,
} from './browser.ts';
import { photoFile } from './inputs.ts';
import { interleaved, medianOf, ROUNDS, row, seconds } from './report.ts';

export const networks = (): Promise<void> =>
  withPage(async (page) => {
    await page.goto(`${page.url()}#/benchmark`);
    await page.getByRole('button', { name: 'Run the benchmark' }).click();
    await page.getByRole('table').waitFor();
    const machine = await page.getByTestId('machine').innerText();
    console.log(
      `| Back end | | | ${machine}${machine.includes('software') ? ' No measure of speed.' : ''} |`,
    );
    const targets = [20, undefined, 25, 1.25, undefined];
    for (const [i, line] of (await page.locator('tbody tr').allInnerTexts()).entries()) {
      const [name, time, speed = '', psnr] = line.split('\t');
      const [ratio, rival] = speed.split('× ');
      const atLeast = targets[i];
      row(
        rival ? `${name} against ${rival}` : name!,
        parseFloat(ratio!),
        '×',
        atLeast ? { atLeast } : undefined,
        `${time} s a MP; PSNR ${psnr}`,
      );
    }
  });

const pipelinePhoto = async (): Promise<string> =>
  process.env['DEGRAIN_BENCH_PHOTO'] ?? photoFile(12);

export const pipeline = (): Promise<void> =>
  withPage(async (page) => {
    const path = await pipelinePhoto();
    const network = await watchNetwork(page);
    const runs: ({ first: number; total: number } & Tally)[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      await network.restart(false);
      const first = await seconds(() =>
        drop(page, path).then(() => until(page, /s left|Denoised in/)),
      );
      const rest = await seconds(() => download(page));
      runs.push({ first, total: first + rest, ...(await network.counts()) });
    }
    const [, width, height] = /(\d+) × (\d+)/.exec(await page.locator('.sidebar').innerText())!;
    const extra = runs[0]!.pixels / Number(width) / Number(height);
    const ratio = median(
      runs.map(({ total, milliseconds }) => (total * extra * 1000) / milliseconds),
    );
    row(
      'Drop to saved file against the bare network, 12 MP',
      ratio,
      '×',
      { atMost: 1.35 },
      `${median(runs.map(({ total }) => total)).toFixed(1)} s on ${await page.getByTestId('backend').innerText()}`,
    );
    row('Extra pixels for halos and the first look', 100 * (extra - 1), '%', { atMost: 20 });
    row('Drop to a denoised 512² region on screen', median(runs.map(({ first }) => first)), ' s', {
      atMost: 2,
    });
  });

/** Each tile is answered at once. */
export async function overhead(): Promise<void> {
  const [path, before] = [await pipelinePhoto(), process.env['DEGRAIN_BENCH_BEFORE']];
  const timerOn = async (page: Page): Promise<() => Promise<number>> => {
    await (await watchNetwork(page)).restart(true);
    return () => seconds(() => drop(page, path).then(() => download(page)));
  };
  const name = 'Everything but the network, 12 MP';
  await withPage(async (page) => {
    const now = await timerOn(page);
    if (!before) return row(name, (await interleaved({ now })).now, ' s');
    await withPage(async (old) => {
      const times = await interleaved({ now, earlier: await timerOn(old) }, 5);
      const note = `${times.now.toFixed(2)} s against ${times.earlier.toFixed(2)} s`;
      row(
        `${name}, against the earlier build`,
        times.now / times.earlier,
        '×',
        { atMost: 0.6 },
        note,
      );
    }, before);
  });
}

export const viewer = (): Promise<void> =>
  withPage(async (page) => {
    const network = await watchNetwork(page);
    await network.restart(true);
    await drop(page, await photoFile(50));
    await until(page, /50mp.*Denoised in/);
    const longest = await watchTasks(page);
    const strength = await medianOf(9, (i) =>
      page
        .getByLabel('Strength')
        .fill(String(90 - 10 * i))
        .then(() => until(page, /./)),
    );
    for (const x of [300, 640]) {
      await page.mouse.move(x, 500);
      for (let i = 0; i < 8; i++) await page.mouse.wheel(0, -120);
      await page.mouse.down();
      await page.mouse.move(x + 300, 300, { steps: 30 });
      await page.mouse.up();
    }
    row(
      'Longest main-thread task in strength, zoom, pan and split, 50 MP',
      await longest(),
      ' ms',
      { atMost: 50 },
      'tasks under 50 ms count as 0',
    );
    row('Strength to screen, 50 MP at Fit', strength, ' s');
  });

export const playground = (): Promise<void> =>
  withPage(async (page) => {
    await page.goto(`${page.url()}#/playground`);
    const finished = async (): Promise<void> => {
      await page.waitForFunction(() => document.querySelector('.spin, [aria-busy=true]'));
      await page.waitForFunction(() => !document.querySelector('.spin, [aria-busy=true]'));
    };
    await finished();
    const time = await medianOf(3, (i) =>
      page
        .getByLabel('σ', { exact: true })
        .fill(String(10 + 20 * i))
        .then(finished),
    );
    row('Playground: a new σ to all four panes', time, ' s');
    row(
      'Playground: the sweep',
      await seconds(() => page.getByLabel('Sweep').check().then(finished)),
      ' s',
      undefined,
      'one run',
    );
  });

export async function firstScreen(): Promise<void> {
  const scripts = readFileSync('dist/index.html', 'utf8').match(/assets\/[\w.-]+\.js/g)!;
  const bytes = scripts.reduce(
    (sum, name) => sum + gzipSync(readFileSync(`dist/${name}`)).length,
    0,
  );
  row('Script for the first screen, gzipped', bytes / 1000, ' kB', { atMost: 200 });
}
