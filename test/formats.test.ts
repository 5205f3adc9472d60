import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listFolder } from '../src/cli/inputs.ts';
import { codecs, openPicture, withCodecs } from '../src/node/files.ts';
import { bigEndian32, concat, utf8, viewOf } from '../src/image/bytes.ts';
import { outputName, planSave, uniqueNames, type OutputFormat } from '../src/image/formats.ts';
import { tiffWithMetadata } from '../src/image/metadata/exif.ts';
import { numberField, numbersOf, readDirectory } from '../src/image/metadata/ifd.ts';
import { jpegWithSegments } from '../src/image/metadata/jpeg.ts';
import { pngWithChunks } from '../src/image/metadata/png.ts';
import { colourBands, hasAlpha, toFloat } from '../src/image/raster.ts';
import { readPicture } from '../src/image/read.ts';
import { scoped, toImage } from '../src/image/vips.ts';
import { writePicture } from '../src/image/write.ts';
import { compare } from '../src/metrics/metrics.ts';
import { Random } from '../src/noise/random.ts';
import { hasShared, shared } from './support/paths.ts';
import { decode, encode, largestDifference, scene } from './support/pictures.ts';

const { vips } = await codecs();
const FORMATS: OutputFormat[] = ['jpeg', 'png', 'webp', 'avif', 'tiff'];
const alphaOf = (raster) =>
  hasAlpha(raster)
    ? toFloat(raster, undefined, raster.bands - 1, 1).data
    : new Float32Array(raster.width * raster.height).fill(1);

describe('round trips', () => {
  const cases = [1, 2, 3, 4].flatMap((bands) => [
    ...[8, 16].map((bits) => ['png', bands, bits] as const),
    ...[8, 16, 32].map((bits) => ['tiff', bands, bits] as const),
  ]);
  test.each(cases)('%s with %i bands of %i bits is exact', async (format, bands, bits) => {
    const raster = scene(37, 21, { bands, bits, sigma: 10 });
    expect((await decode(await encode(raster, { format }))).raster).toEqual(raster);
  });

  test.each(['jpeg', 'webp', 'avif'] as const)(
    '%s by default adds no visible loss, and quality lowers its size',
    async (format) => {
      const raster = scene(128, 96);
      const usual = await encode(raster, { format });
      expect(compare(raster, (await decode(usual)).raster).psnr).toBeGreaterThan(42);
      expect((await encode(raster, { format, quality: 30 })).length).toBeLessThan(usual.length);
    },
  );

  test.each(['webp', 'avif'] as const)('%s keeps alpha exactly', async (format) => {
    const raster = scene(64, 48, { bands: 4, sigma: 10 });
    expect(alphaOf((await decode(await encode(raster, { format }))).raster)).toEqual(
      alphaOf(raster),
    );
  });

  test.each(['webp', 'avif'] as const)('lossless %s stays lossless', async (format) => {
    const raster = scene(64, 48, { sigma: 10 });
    const picture = await decode(await encode(raster, { format, quality: 100 }));
    expect((await decode(writePicture(vips, picture, {}))).raster).toEqual(raster);
  });

  test.each(FORMATS)('16 bits and float keep their brightness in %s', async (format) => {
    for (const bits of [16, 32]) {
      const raster = scene(48, 32, { bits });
      expect(
        compare(raster, (await decode(await encode(raster, { format }))).raster).psnr,
      ).toBeGreaterThan(40);
    }
  });

  test('a picture that is handed over in several strips is exact', async () => {
    const raster = scene(3001, 1900);
    const read = (await decode(await encode(raster, { format: 'tiff' }))).raster;
    expect(largestDifference(read.data, raster.data)).toBe(0);
  });

  test('JPEG puts transparency on white, and says so first', async () => {
    const raster = { ...scene(16, 16, { bands: 4 }), data: new Uint8Array(16 * 16 * 4) };
    const picture = await decode(await encode(raster));
    expect(planSave(picture.facts, { format: 'jpeg' }).losses.join()).toMatch(/transparency/);
    expect(
      new Set((await decode(writePicture(vips, picture, { format: 'jpeg' }))).raster.data),
    ).toEqual(new Set([255]));
  });
});

test.each([
  [3, [0]],
  [1, [0]],
  [3, [2, 0]],
])(
  'a TIFF of %i colours and the extra channels %j keeps them, and not as alpha',
  async (colours, kinds) => {
    const bands = colours + kinds.length - 1;
    const [raster, infrared] = [
      scene(40, 24, { bands, bits: 16 }),
      scene(40, 24, { bands: 1, bits: 16, sigma: 90 }),
    ];
    const joined = scoped(vips, () =>
      toImage(vips, raster).bandjoin(toImage(vips, infrared)).tiffsaveBuffer(),
    );
    const picture = await decode(
      tiffWithMetadata(joined, undefined, [[338, numberField(...kinds)]]),
    );
    const saved = writePicture(vips, picture, {});
    for (const read of [picture, await decode(saved)]) {
      expect(read.raster).toEqual(raster);
      expect(read.metadata.channels).toEqual(infrared);
    }
    expect(numbersOf(readDirectory(saved).fields.get(338))).toEqual(kinds);
    expect(planSave(picture.facts, { format: 'png' }).losses.join()).toMatch(
      /cannot hold.*extra channels/,
    );
  },
);

test.each([
  [60, 'on', 88, true],
  [92, 'on', 92, true],
  [92, 'off', 92, false],
  [100, 'off', 95, false],
])(
  'a JPEG of quality %i, with subsampling %s, is saved at %i',
  async (Q, subsample_mode, quality, subsampled) => {
    const picture = await decode(
      scoped(vips, () => toImage(vips, scene(64, 64)).jpegsaveBuffer({ Q, subsample_mode })),
    );
    const saved = async (options) =>
      (await decode(writePicture(vips, picture, options))).facts.fineness;
    expect(await saved({})).toEqual({ quality, subsampled });
    expect(await saved({ quality: 95 })).toEqual({ quality: 95, subsampled: false });
  },
);

test('a 16-bit TIFF of 127 MP is saved and opened again', async () => {
  const [width, height] = [13000, 9800];
  const random = new Random(1);
  // Noise, so that the file is as large as its pixels.
  const block = new Uint16Array(100_003).map(() => 65536 * random.uniform());
  const data = new Uint16Array(width * height * 3);
  for (let at = 0; at < data.length; at += block.length)
    data.set(block.subarray(0, data.length - at), at);
  const file = await encode({ width, height, bands: 3, white: 65535, data }, { format: 'tiff' });
  expect(file.length).toBeGreaterThan(750e6);
  expect(
    Buffer.from((await decode(file)).raster.data.buffer).equals(Buffer.from(data.buffer)),
  ).toBe(true);
});

test('codecs that ran out of memory are replaced', async () => {
  const tooMuch = withCodecs((loaded) =>
    scoped(loaded.vips, () => loaded.vips.Image.black(50_000, 50_000).copyMemory()),
  );
  await expect(tooMuch).rejects.toMatchObject({ code: 'memory' });
  expect((await codecs()).vips === vips).toBe(false);
  const raster = scene(8, 8);
  expect((await decode(await encode(raster))).raster).toEqual(raster);
});

test('Lab comes back as the colours that it was made from, with a notice', async () => {
  const raster = scene(64, 48);
  const lab = scoped(vips, () => toImage(vips, raster).colourspace('labs').tiffsaveBuffer());
  const picture = await decode(lab);
  expect(picture.facts.notices).toEqual(['Converted from Lab to sRGB.']);
  expect(compare(raster, picture.raster).psnr).toBeGreaterThan(40);
});

test('CMYK comes back as the colours that it was made from, with a notice', async () => {
  const raster = scene(64, 48);
  const cmyk = scoped(vips, () =>
    toImage(vips, raster)
      .iccTransform('cmyk', { input_profile: 'srgb', black_point_compensation: true })
      .jpegsaveBuffer({ Q: 98 }),
  );
  const picture = await decode(cmyk);
  expect(picture.facts.notices.join()).toMatch(/CMYK to sRGB through its own/);
  expect(compare(raster, picture.raster).psnr).toBeGreaterThan(28);
});

describe('what a saved file would lack is announced', () => {
  const notices = async (bytes) => (await decode(bytes)).facts.notices.join();
  test('pages and frames', async () => {
    const pages = scoped(vips, () =>
      toImage(vips, scene(16, 32)).tiffsaveBuffer({ page_height: 16 }),
    );
    expect(await notices(pages)).toMatch(/further frames or pages/);
    const animated = pngWithChunks(await encode(scene(8, 8)), [
      { type: 'acTL', data: concat(bigEndian32(2), bigEndian32(0)) },
    ]);
    expect(await notices(animated)).toMatch(/further frames or pages/);
  });
  test('a gain map, whose declaration goes with it', async () => {
    const xmp = utf8(
      'http://ns.adobe.com/xap/1.0/\0<rdf:Description hdrgm:Version="1.0" xmp:Rating="5"/>',
    );
    const picture = await decode(
      jpegWithSegments(await encode(scene(8, 8), { format: 'jpeg' }), [
        { marker: 0xe1, data: xmp },
      ]),
    );
    expect(picture.facts.notices.join()).toMatch(/HDR gain map/);
    expect(picture.metadata.xmp).toBe('<rdf:Description xmp:Rating="5"/>');
  });
  test('and nothing for a plain file', async () => {
    for (const format of FORMATS)
      expect(await notices(await encode(scene(16, 16), { format }))).toBe('');
  });
});

describe('refusals name the file and the cause', () => {
  test('empty, or no picture', async () => {
    await expect(decode(new Uint8Array(), 'a.jpg')).rejects.toThrow('a.jpg: the file is empty');
    await expect(decode(utf8('<html>'), 'a.jpg')).rejects.toThrow('a.jpg: this is not a picture');
  });

  test.each(FORMATS)('truncated %s', async (format) => {
    const bytes = await encode(scene(200, 200, { sigma: 20 }), { format });
    for (const share of [0.002, 0.5, 0.95]) {
      await expect(decode(bytes.subarray(0, 20 + bytes.length * share), 'cut')).rejects.toThrow(
        /^cut: .*truncated/,
      );
    }
  });

  test('a JPEG whose data stops early but which ends properly', async () => {
    const bytes = await encode(scene(200, 200, { sigma: 20 }), { format: 'jpeg' });
    const cut = concat(bytes.subarray(0, bytes.length / 2), [0xff, 0xd9]);
    await expect(decode(cut)).rejects.toThrow(/truncated/);
    // A harmless fault earlier in the file must not hide it.
    const at = 4 + viewOf(bytes).getUint16(4);
    const stray = (jpeg) => concat(jpeg.subarray(0, at), [0, 0, 0], jpeg.subarray(at));
    await expect(decode(stray(cut))).rejects.toThrow(/truncated/);
    expect((await decode(stray(bytes))).raster).toEqual((await decode(bytes)).raster);
  });

  test.each(['png', 'tiff'] as const)('%s with a hole in its pixels', async (format) => {
    const bytes = await encode(scene(200, 200, { sigma: 20 }), { format });
    await expect(decode(bytes.fill(255, 100, 40_000))).rejects.toThrow(/corrupt/);
  });

  test('but not a TIFF with tags of its own, which libtiff also warns of', async () => {
    const raster = scene(40, 40);
    const fields = new Map([
      [65123, numberField(1)],
      [305, { type: 2, value: utf8('unterminated') }],
    ]);
    const tiff = tiffWithMetadata(await encode(raster, { format: 'tiff' }), {
      little: true,
      fields,
      children: new Map(),
    });
    expect((await decode(tiff)).raster).toEqual(raster);
  });

  test('too many pixels, from the header alone', async () => {
    const bytes = await encode(scene(16, 16), { format: 'jpeg' });
    bytes.set([0x4e, 0x20, 0x4e, 0x20], Buffer.from(bytes).indexOf(Buffer.of(0xff, 0xc0)) + 5);
    await expect(decode(bytes)).rejects.toThrow(
      '20000 × 20000 (400 MP), above the limit of 128 MP',
    );
  });

  test.each(['VP8L', 'VP8 ', 'VP8X'])(
    'too many pixels in a WebP of kind %s, before libvips sees it',
    async (kind) => {
      const options = { format: 'webp', quality: kind === 'VP8L' ? 100 : 80 } as const;
      const bytes = await encode(scene(16, 16), options);
      const at = Buffer.from(bytes).indexOf(kind);
      const file = concat(
        bytes.subarray(0, 12),
        kind === 'VP8X' ? concat(utf8(kind), new Uint8Array(14)) : bytes.subarray(at),
      );
      const view = viewOf(file);
      if (kind === 'VP8L') view.setUint32(21, 16382 + (15999 << 14), true);
      else if (kind === 'VP8 ') view.setUint32(26, 16383 + (16000 << 16), true);
      else file.set([0xfe, 0x3f, 0, 0x7f, 0x3e, 0], 24);
      await expect(readPicture({} as never, file)).rejects.toThrow(
        '16383 × 16000 (262 MP), above the limit',
      );
    },
  );

  test.each([12, 14, 24, 64])('a TIFF of %i bits, which is not corrupt', async (bits) => {
    const tiff = tiffWithMetadata(await encode(scene(8, 8), { format: 'tiff' }), undefined, [
      [258, numberField(bits, bits, bits)],
    ]);
    await expect(decode(tiff)).rejects.toThrow(`can't read a TIFF with ${bits}-bit samples`);
  });

  test('too wide for WebP', async () => {
    await expect(encode(scene(16400, 1), { format: 'webp' })).rejects.toThrow(
      /16383 pixels a side/,
    );
  });
});

test('results are named after their input, and never alike', () => {
  expect(outputName('IMG.1.JPEG', 'jpeg')).toBe('IMG.1-denoised.JPEG');
  expect(outputName('really-a-jpeg.png', 'jpeg')).toBe('really-a-jpeg-denoised.jpg');
  expect(outputName('v1.2/scan', 'tiff')).toBe('v1.2/scan-denoised.tif');
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('a.jpg', 'A.JPG', 'a-2.jpg', 'é.png', 'e\u0301.png')),
      (names) => {
        const given = names.map(uniqueNames());
        expect(new Set(given.map((name) => name.normalize().toLowerCase())).size).toBe(
          names.length,
        );
      },
    ),
  );
});

describe.skipIf(!hasShared)('files from cameras and editors', () => {
  const files = hasShared
    ? listFolder(shared('data/formats')).filter((file) => !/^(phone|raw)\//.test(file))
    : [];
  test.each(files)('%s survives its default format', async (file) => {
    const before = await openPicture(shared(`data/formats/${file}`));
    const after = await decode(writePicture(vips, before, {}));
    expect([colourBands(after.raster), after.raster.white]).toEqual([
      colourBands(before.raster),
      before.raster.white,
    ]);
    expect(largestDifference(after.metadata.icc ?? [], before.metadata.icc ?? [])).toBe(0);
    const exact = planSave(before.facts, {}).quality === undefined;
    if (exact) expect(largestDifference(before.raster.data, after.raster.data)).toBe(0);
    else expect(compare(before.raster, after.raster).psnr).toBeGreaterThan(35);
    expect(largestDifference(alphaOf(after.raster), alphaOf(before.raster))).toBe(0);
  });

  test('a truncated HEIC is refused', async () => {
    const bytes = readFileSync(shared('data/formats/heic/IMG_5195.HEIC'));
    await expect(
      decode(bytes.subarray(0, 600_000), 'cut').then(({ facts }) => facts),
    ).rejects.toThrow(/^cut: .*truncated/);
  });
});
