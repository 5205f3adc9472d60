import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { codecs, openPicture } from '../src/node/files.ts';
import { planSave } from '../src/image/formats.ts';
import { pngWithChunks } from '../src/image/metadata/png.ts';
import { toFloat } from '../src/image/raster.ts';
import { scoped, toImage } from '../src/image/vips.ts';
import { writePicture } from '../src/image/write.ts';
import { compare } from '../src/metrics/metrics.ts';
import { hasShared, shared } from './support/paths.ts';
import {
  decode,
  encode,
  hasExiftool,
  onDisk,
  resave,
  scene,
  setTags,
  tagsOf,
} from './support/pictures.ts';
import { mean } from './support/statistics.ts';

const { vips } = await codecs();

/** As libultrahdr shows it on an HDR screen. */
const shown = (bytes: Uint8Array) =>
  scoped(vips, () => {
    const image = vips.Image.uhdrloadBuffer(bytes).uhdr2scRGB();
    return {
      width: image.width,
      height: image.height,
      bands: 3,
      white: 1,
      data: image.writeToMemory(),
    };
  });
const secondPicture = (path: string) => execFileSync('exiftool', ['-b', '-MPImage2', path]);

describe.skipIf(!hasExiftool)('a gain map', () => {
  // Far brighter than white in the top left corner.
  const light = scene(96, 64, { bits: 32 });
  light.data = light.data.map((v, i) => (i % 288 < 96 && i < 288 * 32 ? 8 * v : v / 4));
  const original = scoped(vips, () => toImage(vips, light).uhdrsaveBuffer({ Q: 95 }));
  const corner = (raster, x, y) => mean(toFloat(raster, { x, y, width: 16, height: 16 }).data);

  test.each([false, true])(
    'goes from JPEG to JPEG, with removeLocation %s',
    async (removeLocation) => {
      const picture = await decode(original);
      expect([picture.facts.notices, planSave(picture.facts, {}).losses]).toEqual([[], []]);
      const saved = writePicture(vips, picture, { removeLocation });
      expect(corner(shown(saved), 4, 4)).toBeGreaterThan(2);
      expect(corner(shown(saved), 4, 4) / corner(shown(original), 4, 4)).toBeCloseTo(1, 1);
      const [before, after] = [original, saved].map((bytes) =>
        secondPicture(onDisk(bytes, 'a.jpg')),
      );
      expect((await decode(after)).raster).toEqual((await decode(before)).raster);
    },
  );

  test('is turned with the picture', async () => {
    const path = onDisk(original, 'a.jpg');
    setTags(path, '-EXIF:Orientation=6');
    const turned = shown(readFileSync(await resave(path)));
    expect([turned.width, turned.height]).toEqual([64, 96]);
    expect(corner(turned, 44, 4) / corner(shown(original), 4, 4)).toBeCloseTo(1, 1);
    expect(corner(turned, 4, 4)).toBeLessThan(0.5);
  });

  test('is named where it is cut short, or the format cannot hold it', async () => {
    expect((await decode(original.subarray(0, -60))).facts.notices.join()).toMatch(
      /gain map that is damaged/,
    );
    expect(planSave((await decode(original)).facts, { format: 'png' }).losses.join()).toMatch(
      /HDR gain map/,
    );
  });

  test.skipIf(!hasShared)("keeps Android's XMP in step", async () => {
    const path = shared('data/faults/pictures/gain-map/noisy.jpg');
    const saved = await resave(path);
    expect((await openPicture(saved)).facts.parts).toEqual(['gainMap']);
    expect(tagsOf(saved)).toMatchObject({
      'XMP-hdrgm:Version': 1,
      'XMP-Container:DirectoryItemLength': secondPicture(saved).length,
    });
    expect(tagsOf(onDisk(secondPicture(saved), 'map.jpg'))['XMP-hdrgm:GainMapMax']).toBe(2);
  });
});

test.skipIf(!hasExiftool).each([
  [16, 90],
  [18, 100],
])('the HDR transfer %i goes between PNG and AVIF of quality %i', async (transfer, quality) => {
  const raster = scene(48, 32, { bits: 16 });
  const png = pngWithChunks(await encode(raster), [
    { type: 'cICP', data: Uint8Array.of(9, transfer, 0, 1) },
  ]);
  const avif = await resave(onDisk(png, 'a.png'), { format: 'avif', quality });
  expect(tagsOf(avif)).toMatchObject({
    'QuickTime:ColorPrimaries': 9,
    'QuickTime:TransferCharacteristics': transfer,
  });
  const back = await openPicture(await resave(avif, { format: 'png' }));
  expect(back.metadata.hdr).toEqual({ primaries: 9, transfer });
  expect(compare(raster, back.raster).psnr).toBeGreaterThan(42);
  expect(planSave(back.facts, { format: 'tiff' }).losses.join()).toMatch(/HDR tag/);
});
