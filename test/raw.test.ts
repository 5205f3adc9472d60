import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { denoiseFile } from '../src/denoise/file.ts';
import { recipeFor, type Wishes } from '../src/denoise/recipe.ts';
import { ascii, bigEndian32, concat, utf8 } from '../src/image/bytes.ts';
import { writeExif } from '../src/image/metadata/exif.ts';
import { numberField, rationalField, TAG, textField } from '../src/image/metadata/ifd.ts';
import { jpegWithSegments, MARKER } from '../src/image/metadata/jpeg.ts';
import { toFloat, type Raster } from '../src/image/raster.ts';
import { developed } from '../src/image/raw/develop.ts';
import { rawExif } from '../src/image/raw/exif.ts';
import { LibRaw } from '../src/image/raw/libraw.ts';
import { trueRange } from '../src/image/raw/sensor.ts';
import { compare } from '../src/metrics/metrics.ts';
import { codecs, openPicture } from '../src/node/files.ts';
import { Random } from '../src/noise/random.ts';
import { degrain, folderWith } from './support/command.ts';
import { denoise, services, withSide } from './support/denoising.ts';
import { available, hasShared, shared } from './support/paths.ts';
import {
  decode,
  encode,
  hasExiftool,
  largestDifference,
  onDisk,
  resave,
  scene,
  tagsOf,
} from './support/pictures.ts';
import { gainMaps, opcodeList, shoot, type Shot } from './support/raw.ts';

const picture = scene(203, 150);
const shown = async (bytes: Uint8Array) => developed((await decode(bytes)).raster);
const truth = (shot: Shot = {}, of = picture) => shown(shoot(of, { ...shot, pattern: 'linear' }));
const save = (bytes: Uint8Array, wishes: Wishes = {}) =>
  denoiseFile(services, bytes, recipeFor(wishes, services.models));
const directory = (...fields: [number, any][]) => ({
  fields: new Map(fields),
  children: new Map(),
});

function means(raster: Raster) {
  const { data, bands } = toFloat(raster);
  const sums = Array.from({ length: bands }, () => 0);
  data.forEach((value, i) => (sums[i % bands] += (255 * value * bands) / data.length));
  return sums;
}

describe('reading', () => {
  test('any Bayer pattern, orientation and black levels give the scene, also through our DNG', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom('rggb', 'grbg', 'gbrg', 'bggr' as const),
        fc.integer({ min: 1, max: 8 }),
        fc.array(fc.integer({ min: 500, max: 700 }), { minLength: 4, maxLength: 4 }),
        async (pattern, orientation, blacks) => {
          const file = shoot(picture, { pattern, orientation, blacks });
          const { raster } = await decode(file);
          expect(raster.mosaic).toBeDefined();
          expect(raster.width).toBe(orientation > 4 ? 150 : 203);
          expect(compare(await truth({ orientation }), developed(raster)).psnr).toBeGreaterThan(30);
          const again = await shown(readFileSync(await resave(onDisk(file, 'a.dng'))));
          expect(compare(developed(raster), again).psnr).toBeGreaterThan(60);
        },
      ),
      { numRuns: 12 },
    ));

  test.each([2, 3, 4, 5, 6, 7, 8])('orientation %i is turned as a TIFF is', async (orientation) => {
    const { vips } = await codecs();
    const level = await truth();
    const image = vips.Image.newFromMemory(level.data, 203, 150, 3, vips.BandFormat.ushort).copy();
    image.setInt('orientation', orientation);
    const turned = await truth({ orientation });
    expect(largestDifference(turned.data, image.autorot().writeToMemory())).toBe(0);
  });

  test("a phone's lens-shading maps are applied", async () => {
    const lens = (x: number, y: number) => 1 / (1 + 3 * (x - 0.4) ** 2 + 2 * (y - 0.6) ** 2);
    const fields: Shot['fields'] = [[51009, gainMaps(picture, lens)]];
    const { raster, facts } = await decode(shoot(picture, { lens, fields }));
    expect(facts.notices).toEqual([]);
    expect(compare(await shown(shoot(picture)), developed(raster)).psnr).toBeGreaterThan(50);
  });

  test('other corrections are named, and those that follow demosaicing go into the DNG', async () => {
    const warp = opcodeList(1, concat(bigEndian32(1), new Uint8Array(64)));
    expect((await decode(shoot(picture, { fields: [[51009, warp]] }))).facts.notices).toEqual([
      expect.stringMatching(/can't make or pass on/),
    ]);
    const { bytes, notices } = await save(shoot(picture, { fields: [[51022, warp]] }));
    expect(notices).toEqual([expect.stringMatching(/kept in a DNG/)]);
    expect(ascii(bytes)).toContain(ascii(warp.value));
  });

  test('saturation below the listed white is found, and a bright wall is not taken for it', () => {
    const rangeOf = (light: (x: number) => number, limit: number) => {
      const random = new Random(1);
      const row = () =>
        new Uint16Array(900).map((_, x) => Math.min(limit, light(x) + 15 * random.normal()));
      return trueRange({ width: 900, height: 900, blacks: [100], range: 4000, row });
    };
    expect(Math.abs(rangeOf((x) => 200 + 5 * x, 3400) - 3300)).toBeLessThan(20);
    expect(rangeOf((x) => Math.min(200 + 5 * x, 3400), 4100)).toBe(4000);
  });
});

describe('denoising', () => {
  test.each(['rggb', 'gbrg', 'xtrans'] as const)('%s gains, without a tint', async (pattern) => {
    const large = scene(530, 516);
    const dark = { exposure: 0.08, orientation: 6 };
    const [file, clean] = [shoot(large, { ...dark, pattern, well: 900 }), await truth(dark, large)];
    const result = await shown((await save(file)).bytes);
    expect(compare(clean, result).psnr - compare(clean, await shown(file)).psnr).toBeGreaterThan(
      12,
    );
    expect(largestDifference(means(clean), means(result))).toBeLessThan(1.5);
  });

  test('every phase of the mosaic is cleaned as well, in tiles as in one piece', async () => {
    const large = scene(420, 300);
    const scores = [];
    for (const pattern of ['rggb', 'bggr', 'grbg'] as const) {
      const { raster } = await decode(shoot(large, { pattern, well: 3000 }));
      const result = developed(await denoise(raster));
      const tiled = developed(await denoise(raster, undefined, {}, withSide(256)));
      expect(largestDifference(result.data, tiled.data)).toBeLessThan(2 * 257);
      scores.push(compare(await truth({}, large), result).psnr);
    }
    expect(Math.max(...scores) - Math.min(...scores)).toBeLessThan(0.4);
  });

  test.each(['rggb', 'linear'] as const)('blown highlights of %s stay white', async (pattern) => {
    const file = shoot(picture, { pattern, exposure: 30, well: 2000 });
    const pictures = [(await save(file)).bytes, (await save(file, { format: 'tiff' })).bytes];
    for (const bytes of pictures)
      expect(Math.min(...means(await shown(bytes)))).toBeGreaterThan(252);
  });

  test('a channel above white is kept in the DNG', async () => {
    const grey = { ...picture, data: new Uint8Array(picture.data.length).fill(255) };
    const { raster } = await decode((await save(shoot(grey, { exposure: 1.5 }))).bytes);
    const [red, green] = means(raster).map((mean) => mean - 4096 / 257);
    expect(red / green).toBeCloseTo(1.5, 1);
  });
});

describe('saving', () => {
  const details = directory([42036, textField('Prime 35mm')], [34855, numberField(6400)]);
  const place = directory([1, textField('N')], [2, rationalField(48, 51, 29)]);
  const file = shoot(picture, {
    orientation: 8,
    fields: [
      [50719, numberField(4, 6)],
      [50720, numberField(190, 140)],
    ],
    children: [
      [TAG.exif, details],
      [TAG.gps, place],
    ],
  });

  test.skipIf(!hasExiftool)(
    'the DNG has its colour, crop, orientation, EXIF and preview',
    async () => {
      const path = onDisk((await save(file)).bytes, 'a.dng');
      expect(tagsOf(path)).toMatchObject({
        'IFD0:AsShotNeutral': '0.5 1 0.65',
        'IFD0:ColorMatrix1': tagsOf(onDisk(file, 'b.dng'))['IFD0:ColorMatrix1'],
        'IFD0:Orientation': 8,
        'SubIFD:PhotometricInterpretation': 34892,
        'SubIFD:DefaultCropSize': '190 140',
        'ExifIFD:LensModel': 'Prime 35mm',
        'GPS:GPSLatitudeRef': 'N',
      });
      const preview = await decode(execFileSync('exiftool', ['-b', '-PreviewImage', path]));
      expect(compare(await truth(), preview.raster).psnr).toBeGreaterThan(32);
    },
  );

  test.skipIf(!hasExiftool).each(['dng', 'jpeg', 'tiff'] as const)(
    'Remove location works on %s',
    async (format) => {
      expect((await save(file, { format })).hasLocation).toBe(true);
      const tags = tagsOf(onDisk((await save(file, { format, removeLocation: true })).bytes, 'a'));
      expect(Object.keys(tags).filter((tag) => /GPS/.test(tag))).toEqual([]);
      expect(tags['ExifIFD:LensModel']).toBe('Prime 35mm');
    },
  );

  test('a developed TIFF is upright, in 16 bits and sRGB', async () => {
    const { raster, metadata, facts } = await decode((await save(file, { format: 'tiff' })).bytes);
    expect([facts.format, facts.bits, !!metadata.icc]).toEqual(['tiff', 16, true]);
    expect(compare(await truth({ orientation: 8 }), raster).psnr).toBeGreaterThan(35);
  });

  test('a folder of RAW and JPEG, and DNG asked of a JPEG', async () => {
    const folder = folderWith({
      'a.NEF': file,
      'a.jpg': await encode(picture, { format: 'jpeg' }),
    });
    expect(degrain(folder, '.', '-o', 'out/').status).toBe(0);
    expect(readdirSync(join(folder, 'out'))).toEqual(['a-denoised.dng', 'a-denoised.jpg']);
    expect(degrain(folder, 'a.jpg', '-o', 'b.dng').stderr).toMatch(/a\.jpg: only a camera RAW/);
  });

  test("EXIF is found where Canon's CR3 and Fujifilm's RAF keep it", async () => {
    const camera = (await LibRaw.open(file, await (await codecs()).rawBinary())).camera();
    const tiff = (of: object) => writeExif({ ...(of as any), little: true });
    const box = (name: string, body: Uint8Array) =>
      concat(bigEndian32(body.length + 8), utf8(name), body);
    const cr3 = concat(
      box('ftyp', utf8('crx ')),
      box('CMT2', tiff(details)),
      box('CMT4', tiff(place)),
    );
    const children = new Map([[TAG.exif, details]]).set(TAG.gps, place);
    const data = concat(utf8('Exif\0\0'), tiff({ fields: new Map(), children }));
    const jpeg = jpegWithSegments(await encode(picture, { format: 'jpeg' }), [
      { marker: MARKER.exifOrXmp, data },
    ]);
    const raf = concat(utf8('FUJIFILM'.padEnd(84)), bigEndian32(88), jpeg);
    for (const bytes of [cr3, raf]) {
      const exif = rawExif(bytes, camera);
      expect(ascii(exif.children.get(TAG.exif)!.fields.get(42036)!.value)).toBe('Prime 35mm\0');
      expect(exif.children.get(TAG.gps)!.fields.size).toBe(2);
    }
  });
});

describe('refusals', () => {
  test.each([
    ['JPEG XL', 52546],
    ['Deflate', 8],
  ])('a DNG in %s', async (name, code) => {
    const file = shoot(picture, { fields: [[TAG.compression, numberField(code)]] });
    await expect(decode(file)).rejects.toThrow(`compressed with ${name}`);
  });

  test.each(['FUJIFILMCCD-RAW 0201', 'II*\0\x10\0\0\0CR\x02\0', '\0\0\0\x18ftypcrx '])(
    'a header alone: %j',
    (header) => expect(decode(utf8(header))).rejects.toThrow(/RAW .* truncated/),
  );
});

describe.skipIf(!hasShared)("cameras' files", () => {
  const path = (name: string) => shared(`data/formats/raw/${name}`);
  const names = hasShared ? readdirSync(path('')).filter((name) => !/g1/.test(name)) : [];

  test.each(names)('%s is refused when it is cut short', async (name) => {
    const bytes = readFileSync(path(name));
    for (const share of [0.3, 0.97]) {
      const opening = decode(bytes.subarray(0, share * bytes.length)).then(({ facts }) => facts);
      await expect(opening).rejects.toThrow(/truncated/);
    }
  });

  test('a camera that LibRaw takes for another is refused', () =>
    expect(openPicture(path('canon-g1-cmyg.crw'))).rejects.toThrow(/which Canon camera/));

  const hasLibRaw = available(!spawnSync('dcraw_emu').error);
  test.skipIf(!hasLibRaw).each(names)(
    'native LibRaw develops our DNG as it does %s',
    async (name) => {
      const develop = async (file: string) => {
        const options = ['-w', '-W', '-q', '0', '-T', '-Z', '-', file];
        return (await decode(execFileSync('dcraw_emu', options, { maxBuffer: 1e9 }))).raster;
      };
      const before = await develop(path(name));
      const after = await develop(await resave(path(name)));
      expect([after.width, after.height]).toEqual([before.width, before.height]);
      expect(largestDifference(means(before), means(after))).toBeLessThan(1.5);
    },
  );

  test.skipIf(!hasExiftool)("a Nikon's long maker note can be read in the DNG", async () => {
    const note = (tags: object) =>
      Object.entries(tags).filter(([tag]) => /^Nikon:(ISO|Qual|Foc)/.test(tag));
    const before = note(tagsOf(path('nikon-d2h.nef')));
    expect(before.length).toBeGreaterThan(2);
    expect(note(tagsOf(await resave(path('nikon-d2h.nef'))))).toEqual(before);
  });
});
