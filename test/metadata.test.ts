import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { codecs, openPicture } from '../src/node/files.ts';
import { ascii, bigEndian32, concat, utf8 } from '../src/image/bytes.ts';
import { displayTable } from '../src/image/display.ts';
import { PICTURE_FORMATS } from '../src/image/formats.ts';
import { readExif, writeExif } from '../src/image/metadata/exif.ts';
import { cicpProfile } from '../src/image/metadata/icc.ts';
import { pngWithChunks } from '../src/image/metadata/png.ts';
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

const { vips } = await codecs();
const P3 = cicpProfile(12, 13, false)!;

async function tagged(format, ...more: string[]) {
  const path = onDisk(await encode(scene(48, 32), { format }), `in.${format}`);
  setTags(
    path,
    '-EXIF:Artist=Zoë 写真',
    '-EXIF:ISO=6400',
    '-EXIF:ExposureTime=0.004',
    '-EXIF:LensModel=50mm (f/1.4)',
    '-GPS:GPSLatitude=48.25',
    '-GPS:GPSLatitudeRef=N',
    '-XMP:Title=Süd <b>',
    '-XMP:GPSLongitude=11.5',
    '-XMP:City=Hiddenville',
    ...(format === 'avif' ? [] : [`-ICC_Profile<=${onDisk(P3, 'p3.icc')}`]),
    ...more,
  );
  return path;
}

describe.skipIf(!hasExiftool)('as ExifTool reads it', () => {
  const pairs = PICTURE_FORMATS.flatMap((from) => PICTURE_FORMATS.map((to) => [from, to] as const));
  test.each(pairs)('EXIF, XMP and the profile go from %s to %s', async (from, format) => {
    const tags = tagsOf(await resave(await tagged(from), { format }));
    expect(tags).toMatchObject({
      'IFD0:Artist': 'Zoë 写真',
      'ExifIFD:ISO': 6400,
      'ExifIFD:ExposureTime': 0.004,
      'ExifIFD:LensModel': '50mm (f/1.4)',
      'GPS:GPSLatitude': 48.25,
      'XMP-dc:Title': 'Süd <b>',
    });
    if (from !== 'avif') expect(tags['ICC_Profile:RedMatrixColumn']).toMatch(/^0\.515\d* 0\.241/);
    expect(tags['ExifTool:Warning']).toBeUndefined();
    expect(JSON.stringify(tags)).not.toContain('degrain:exif');
  });

  test.each(PICTURE_FORMATS)('removing the location leaves no trace in %s', async (format) => {
    const path = await tagged('jpeg', '-IPTC:City=Hiddenville', '-IPTC:Keywords=kept');
    expect((await openPicture(path)).facts.hasLocation).toBe(true);
    const saved = await resave(path, { format, removeLocation: true });
    const tags = tagsOf(saved);
    expect(Object.keys(tags).filter((tag) => /GPS|City/.test(tag))).toEqual([]);
    expect(ascii(readFileSync(saved))).not.toContain('Hiddenville');
    expect(tags['ExifIFD:ISO']).toBe(6400);
    if (format === 'jpeg' || format === 'tiff') expect(tags['IPTC:Keywords']).toBe('kept');
    expect((await openPicture(saved)).facts.hasLocation).toBe(false);
  });

  // Where the stored picture's first pixel ends up, for orientations 1 to 8.
  const corners = [
    'top left',
    'top right',
    'bottom right',
    'bottom left',
    'top left',
    'top right',
    'bottom right',
    'bottom left',
  ];
  const orientations = (['png', 'tiff', 'webp', 'jpeg'] as const).flatMap((format) =>
    corners.map((corner, i) => [format, i + 1, corner] as const),
  );
  test.each(orientations)(
    '%s with orientation %i is turned once',
    async (format, orientation, corner) => {
      const marked = {
        ...scene(48, 32),
        data: new Uint8Array(48 * 32 * 3).map((_, i) => (i % 144 < 48 && i < 144 * 16 ? 255 : 0)),
      };
      const path = onDisk(await encode(marked, { format }), `in.${format}`);
      setTags(path, `-EXIF:Orientation=${orientation}`, `-XMP:Orientation=${orientation}`);
      const saved = await resave(path);
      const { width, height, data } = (await openPicture(saved)).raster;
      expect([width, height]).toEqual(orientation > 4 ? [32, 48] : [48, 32]);
      expect(
        data[
          3 *
            ((corner.includes('top') ? 0 : height - 1) * width +
              (corner.includes('left') ? 0 : width - 1))
        ],
      ).toBeGreaterThan(240);
      expect(tagsOf(saved)).toMatchObject({ 'IFD0:Orientation': 1, 'XMP-tiff:Orientation': 1 });
    },
  );

  test('print resolution and comments are kept', async () => {
    const path = await tagged(
      'jpeg',
      '-EXIF:XResolution=300',
      '-EXIF:YResolution=300',
      '-EXIF:ResolutionUnit=2',
      '-Comment=roll 7',
    );
    expect(tagsOf(await resave(path))).toMatchObject({
      'IFD0:XResolution': 300,
      'File:Comment': 'roll 7',
    });
    expect(tagsOf(await resave(path, { format: 'png' }))['PNG-pHYs:PixelsPerUnitX']).toBe(11811);
  });

  test("a PNG's gamma stays a chunk in PNG and becomes a profile elsewhere", async () => {
    const path = onDisk(
      pngWithChunks(await encode(scene(16, 16)), [
        { type: 'gAMA', data: concat(bigEndian32(100000)) },
      ]),
      'linear.png',
    );
    expect(tagsOf(await resave(path))['PNG:Gamma']).toBe(1);
    const { icc } = (await openPicture(await resave(path, { format: 'jpeg' }))).metadata;
    // The grid's middle grey is 0.25 in linear light, which is 137 in sRGB.
    expect(
      displayTable(vips, icc!, false, 'srgb')!.colours[3 * 16 * (33 * 33 + 33 + 1)] / 257,
    ).toBeCloseTo(137, 0);
  });

  test
    .skipIf(!hasShared)
    .each(['phone/day-12mp.jpg', 'colour/Canon EOS 7D.jpg', 'jpeg/cat.jpg', 'heic/IMG_5195.HEIC'])(
    'every camera tag of %s is kept, maker notes included',
    async (file) => {
      const path = shared(`data/formats/${file}`);
      const kept = Object.entries(tagsOf(path)).filter(
        ([tag]) =>
          /^(IFD0|ExifIFD|GPS|Canon\w*|Apple|IPTC|XMP-\w+|ICC_Profile):/.test(tag) &&
          !/Orientation|Width|Height|Length|YCbCr/.test(tag),
      );
      expect(kept.length).toBeGreaterThan(10);
      expect(tagsOf(await resave(path))).toMatchObject(Object.fromEntries(kept));
    },
  );
});

test('EXIF in the text chunk that GIMP and ImageMagick write is read', async () => {
  const exif = writeExif({
    little: false,
    fields: new Map([[315, { type: 2, value: utf8('Someone\0') }]]),
    children: new Map(),
  });
  const text = `Raw profile type exif\0\nexif\n      ${exif.length}\n${Buffer.from(exif).toString('hex')}\n`;
  const { metadata } = await decode(
    pngWithChunks(await encode(scene(8, 8)), [{ type: 'tEXt', data: utf8(text) }]),
  );
  expect(ascii(metadata.exif!.fields.get(315)!.value)).toBe('Someone\0');
});

test('any bytes at all parse as EXIF that can be written and read again', () => {
  const small = fc.array(fc.constantFrom(0, 0, 0, 0, 1, 2, 3, 5, 8, 10, 0x69, 0x87), {
    minLength: 30,
    maxLength: 200,
  });
  fc.assert(
    fc.property(small, (bytes) => {
      const exif = readExif(concat(utf8('II*\0\x08\0\0\0'), bytes));
      if (exif) expect(readExif(writeExif(exif))!.fields.size).toBe(exif.fields.size);
    }),
    { numRuns: 2000 },
  );
});

test.skipIf(!hasShared)('differently stored copies of one photo come out alike', async () => {
  const [first, ...others] = await Promise.all(
    [1, 3, 5, 6].map((n) => openPicture(shared(`data/formats/orientation/Landscape_${n}.jpg`))),
  );
  for (const other of others) expect(compare(first.raster, other.raster).psnr).toBeGreaterThan(25);
});
