/** What each feature adds to plain denoising, on a small and a large photo, through each interface. */
import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { DEFAULT_MODEL } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import { openServices } from '../src/node/services.ts';
import { download, drop, OPENED, until, watchNetwork, watchTasks, withPage } from './browser.ts';
import { degrain } from './command.ts';
import { FOLDER, photoFile, photoPixels } from './inputs.ts';
import { rawFile } from './raw.ts';
import { interleaved, medianOf, row, seconds } from './report.ts';

const [SMALL, LARGE] = [0.5, 16];
const STRIP = 300;

export async function commandFeatures(): Promise<void> {
  const built = new URL('../../lib/index.js', import.meta.url).href;
  const { denoise } = (await import(
    /* @vite-ignore */ built
  )) as typeof import('../src/node/library.ts');
  const { runner, models } = await openServices('auto', console.error, 'public/models');
  for (const size of [SMALL, LARGE]) {
    const [path, raster] = [await photoFile(size), await photoPixels(size, true)];
    const command =
      (...more: string[]) =>
      (): Promise<number> =>
        seconds(() => degrain(path, '-o', `${FOLDER}/out.jpg`, ...more));
    const profile = (): Promise<unknown> =>
      new Denoiser(runner, models, raster).estimator(DEFAULT_MODEL).profile();
    await profile();
    await denoise(readFileSync(await photoFile(SMALL)));
    const { plain, ...others } = await interleaved(
      {
        plain: command(),
        'With `--detail 50`': command('--detail', '50'),
        'With `deamnet-photo`': command('--model', 'deamnet-photo'),
        'A call of the library, once loaded,': () => seconds(() => denoise(readFileSync(path))),
        'The noise profile alone': () => seconds(profile),
      },
      size === SMALL ? 3 : 1,
    );
    for (const [name, time] of Object.entries(others))
      row(
        `${name} against the plain command, ${size} MP`,
        time / plain,
        '×',
        undefined,
        `${time.toFixed(2)} s`,
      );
  }
}

async function controls(page: Page, size: number): Promise<void> {
  await drop(page, await photoFile(size));
  await download(page);
  const drawn = (): Promise<unknown> => until(page, /./);
  const detail = await medianOf(5, (i) =>
    page
      .getByLabel('Detail')
      .fill(`${50 + i}`)
      .then(drawn),
  );
  row(`Detail to screen, ${size} MP`, detail, ' s');
  row(
    `Detail to saved file, ${size} MP`,
    await seconds(() => download(page)),
    ' s',
    undefined,
    'one run',
  );
  await page.getByLabel('Detail').fill('0');
  await page.getByRole('button', { name: 'Brush' }).click();
  await page.mouse.move(400, 400);
  await page.mouse.down();
  const brush = await medianOf(15, (i) => page.mouse.move(420 + 20 * i, 410 + 10 * i).then(drawn));
  await page.mouse.up();
  row(`A move of the brush to screen, ${size} MP`, brush, ' s');
}

export const pageFeatures = (): Promise<void> =>
  withPage(async (page) => {
    await (await watchNetwork(page)).restart(true);
    for (const size of [SMALL, LARGE]) {
      await controls(page, size);
      const raw = await rawFile(size);
      const open = await seconds(() => drop(page, raw).then(() => until(page, OPENED)));
      const rest = await seconds(() => download(page));
      row(
        `Open a RAW file, ${size} MP`,
        open,
        ' s',
        undefined,
        `${rest.toFixed(1)} s more to the DNG, without the network; one run`,
      );
    }
    const [path, longest] = [await photoFile(0.05), await watchTasks(page)];
    const all = await seconds(async () => {
      await page.locator('input[type=file]').setInputFiles(Array<string>(STRIP).fill(path));
      await until(page, new RegExp(`${STRIP + 5} of ${STRIP + 5} done`));
    });
    const note = `longest main-thread task ${await longest()} ms; one run`;
    row(
      `Each of ${STRIP} small photos in the filmstrip, without the network`,
      all / STRIP,
      ' s',
      undefined,
      note,
    );
  });
