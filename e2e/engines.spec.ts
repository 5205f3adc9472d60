/** The main paths in the engines of Safari and Firefox. */
import { expect, test } from '@playwright/test';
import { unzipSync } from 'fflate';
import { compare } from '../src/metrics/metrics.ts';
import { hasShared, shared } from '../test/support/paths.ts';
import { decode, onDisk, scene } from '../test/support/pictures.ts';
import { shoot } from '../test/support/raw.ts';
import { noisyFile } from './support/app.ts';
import { hasEngine, startEngine } from './support/engines.ts';
import { startHost } from './support/host.ts';

const psnr = async (file: Uint8Array) => compare(scene(96, 64), (await decode(file)).raster).psnr;

for (const name of ['WebKit', 'Firefox'] as const) {
  test(`${name} denoises a photo, a HEIC and a batch with RAW, and runs the playground, offline`, async () => {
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
      const raw = onDisk(shoot(scene(120, 100), { well: 500 }), 'c.dng');
      await browser.pick(await noisyFile('a.png', 96, 64), await noisyFile('b.jpg', 96, 64), raw);
      await browser.shows(/3 of 3/);
      const { 'c-denoised.dng': dng, ...files } = unzipSync(await browser.save('Download all'));
      expect((await decode(dng)).facts).toMatchObject({ format: 'raw', width: 120 });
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
