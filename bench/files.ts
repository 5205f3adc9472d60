/** What the page does with files, apart from running a network: formats, batches and checkpoints. */
import { statSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { PICTURE_FORMATS } from '../src/image/formats.ts';
import { checkpoint, hasPytorch } from '../test/support/checkpoints.ts';
import { download, drop, OPENED, until, watchNetwork, withPage } from './browser.ts';
import { photoFile } from './inputs.ts';
import { interleaved, row, seconds } from './report.ts';

const megabytes = (path: string): string => `${(statSync(path).size / 1e6).toFixed(1)} MB`;

export const pageFormats = (): Promise<void> =>
  withPage(async (page) => {
    const paths = [];
    for (const format of PICTURE_FORMATS) paths.push(await photoFile(12, format));
    paths.push(...(process.env['DEGRAIN_BENCH_FILES']?.split(delimiter) ?? []));
    await (await watchNetwork(page)).restart(true);
    for (const path of paths) {
      const open = await seconds(() => drop(page, path).then(() => until(page, OPENED)));
      await until(page, /Denoised in/);
      const save = await seconds(() => download(page));
      const note = `saved in ${save.toFixed(1)} s; ${megabytes(path)}; one run`;
      row(`Open ${basename(path)} on the page`, open, ' s', undefined, note);
    }
  });

export const batch = (): Promise<void> =>
  withPage(async (page) => {
    const path = await photoFile(2);
    await watchNetwork(page);
    const one = await seconds(() => drop(page, path).then(() => download(page)));
    const twenty = await seconds(async () => {
      await page.locator('input[type=file]').setInputFiles(Array<string>(20).fill(path));
      await download(page, /22 of 22 done/, /Download all/);
    });
    const note = `2 MP each; ${twenty.toFixed(0)} s; one run`;
    row(
      'Time a photo on the page, batch of 20 against one',
      twenty / one / 20,
      '×',
      { atMost: 1 },
      note,
    );
  });

export async function checkpoints(): Promise<void> {
  if (!hasPytorch) return console.log('| Checkpoints | not run | | run training/run setup |');
  const paths = ['deamnet-grey.zip.pth', 'vdn.zip.pth', 'vdn.legacy.pth'].map(checkpoint);
  await withPage(async (page) => {
    for (const path of paths) {
      const { time } = await interleaved({
        async time() {
          const taken = await seconds(async () => {
            await page.locator('input[type=file]').setInputFiles(path);
            await page.waitForFunction(() =>
              document.querySelector('dialog')?.textContent.includes('.pth'),
            );
          });
          await page.getByRole('button', { name: /Remove/ }).click();
          await page.getByRole('listitem', { name: /\.pth/ }).waitFor({ state: 'detached' });
          await page.keyboard.press('Escape');
          return taken;
        },
      });
      row(`Add ${basename(path)} on the page`, time, ' s', undefined, megabytes(path));
    }
  });
}
