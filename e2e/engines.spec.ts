/** The main paths in the engines of Safari and Firefox. */
import { expect, test } from '@playwright/test';
import { unzipSync } from 'fflate';
import { compare } from '../src/metrics/metrics.ts';
import { hasShared, shared } from '../test/support/paths.ts';
import { decode, scene } from '../test/support/pictures.ts';
import { noisyFile } from './support/app.ts';
import { hasEngine, startEngine } from './support/engines.ts';
import { startHost } from './support/host.ts';

const psnr = async (file: Uint8Array) => compare(scene(96, 64), (await decode(file)).raster).psnr;

for (const name of ['WebKit', 'Firefox'] as const) {
  test(`${name} denoises a photo, a HEIC and a batch, and runs the playground, offline`, async () => {
    test.skip(!hasEngine(name) || !hasShared);
    const [host, browser] = [await startHost({ isolated: true }), await startEngine(name)];
    try {
      await browser.visit(host.url);
      await browser.pick(await noisyFile('a.jpg', 96, 64));
      expect(await psnr(await browser.save('Download'))).toBeGreaterThan(30);

      await browser.shows(/Ready offline/);
      host.stop();
      await browser.visit(host.url);
      await browser.pick(shared('data/formats/heic/RGB_10__128x128.heif'));
      const { raster } = await decode(await browser.save('Download'));
      expect(raster).toMatchObject({ width: 128, white: 65535 });

      await browser.visit(host.url);
      await browser.pick(await noisyFile('a.png', 96, 64), await noisyFile('b.jpg', 96, 64));
      await browser.shows(/2 of 2/);
      const files = unzipSync(await browser.save('Download all'));
      expect(Object.keys(files)).toEqual(['a-denoised.png', 'b-denoised.jpg']);
      for (const file of Object.values(files)) expect(await psnr(file)).toBeGreaterThan(30);

      await browser.click('Playground');
      await browser.shows(/DeamNet[^]*3\d\.\d\d dB[^]*VDN[^]*3\d\.\d\d dB/);
    } finally {
      host.stop();
      await browser.stop();
    }
  });
}
