/** What must not survive in a saved file: places, when asked, and previews of the original. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { codecs, openPicture } from '../src/node/files.ts';
import { ascii, concat, utf8 } from '../src/image/bytes.ts';
import { PICTURE_FORMATS } from '../src/image/formats.ts';
import { readExif } from '../src/image/metadata/exif.ts';
import { harmlessXmp } from '../src/image/metadata/location.ts';
import { pngWithChunks } from '../src/image/metadata/png.ts';
import { plainXmp } from '../src/image/metadata/xmp.ts';
import { barePicture, writePicture } from '../src/image/write.ts';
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
const packet = (attributes: string, body: string) =>
  `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:dc="http://example.org/new/" ${attributes}>${body}</rdf:Description></rdf:RDF></x:xmpmeta>`;

describe('removing the location', () => {
  test('keeps XMP by its namespace, whatever the form and the prefix', () => {
    const kept = '<d:title>City &amp; <![CDATA[<b>]]></d:title>';
    const all = packet(
      `dc:format='ZZ' d:format="jpeg" d:coverage="ZZ"`,
      `<dc:title>ZZ</dc:title><!--ZZ-->${kept}<d:creator dc:home="ZZ"><dc:where/></d:creator>`,
    );
    expect(harmlessXmp(`${all}\0\0`)).toContain(packet('d:format="jpeg"', `${kept}<d:creator/>`));
    expect(harmlessXmp(all.replace('</rdf:RDF>', ''))).toBeUndefined();
  });

  test.each([
    'photoshop:City',
    'xmpDM:shotLocation',
    'dc:coverage',
    'dwc:dctermsLocation',
    'GPS Position',
    'Where',
  ])('drops the PNG text %s', async (key) => {
    const chunks = [`${key}\0ZZ`, 'Title\0Kept'].map((text) => ({
      type: 'tEXt',
      data: utf8(text),
    }));
    const picture = await decode(pngWithChunks(await encode(scene(8, 8)), chunks));
    expect(picture.facts.hasLocation).toBe(key !== 'Where');
    const texts = async (options) =>
      (await decode(writePicture(vips, picture, options))).metadata.chunks;
    expect([await texts({}), await texts({ removeLocation: true })]).toEqual([
      chunks,
      chunks.slice(1),
    ]);
  });

  test
    .skipIf(!hasExiftool)
    .each([
      '-XMP-xmpDM:ShotLocation=ZZ',
      '-XMP-dc:Coverage=ZZ',
      '-XMP-dwc:DCLocality=ZZ',
      '-XMP-iptcCore:CreatorAddress=ZZ',
      '-XMP-iptcExt:LocationShownCity=ZZ',
      '-XMP-prism:Location=ZZ',
      '-IPTC:Sub-location=ZZ',
    ])('notices and drops %s', async (tag) => {
    const path = onDisk(await encode(scene(16, 16), { format: 'jpeg' }), 'a.jpg');
    setTags(
      path,
      tag,
      '-IPTC:Contact=ZZ',
      '-EXIF:ImageHistory=ZZ',
      '-XMP:Rating=4',
      '-XMP:Creator=Zoë',
      '-XMP:CreatorWorkURL=u',
    );
    expect((await openPicture(path)).facts.hasLocation).toBe(true);
    const tags = tagsOf(await resave(path, { removeLocation: true }));
    expect(Object.values(tags)).not.toContain('ZZ');
    expect(tags).toMatchObject({
      'XMP-xmp:Rating': 4,
      'XMP-dc:Creator': 'Zoë',
      'XMP-iptcCore:CreatorWorkURL': 'u',
    });
  });

  test.skipIf(!hasShared || !hasExiftool).each(['location-png-text.png', 'location-xmp.jpg'])(
    'leaves no place in %s',
    async (file) => {
      const path = shared(`data/faults/files/${file}`);
      const places = (of) =>
        Object.values(tagsOf(of)).filter((value) => /^ZZ|^48[.,/]/.test(value));
      expect(places(path).length).toBeGreaterThan(8);
      for (const format of PICTURE_FORMATS)
        expect(places(await resave(path, { format, removeLocation: true }))).toEqual([]);
    },
  );
});

test('previews in XMP go', () => {
  const previews = '<xap:Thumbnails><rdf:Alt/></xap:Thumbnails><any:Name>\n/9j/4AAQ</any:Name>';
  expect(plainXmp(packet('GImage:Data="iVBORw0KGgoAAA" d:format="x"', previews))).toBe(
    packet('d:format="x"', ''),
  );
});

const entry = (tag, type, count, value) => [
  ...new Uint8Array(Uint32Array.of(tag + (type << 16), count, value).buffer),
];
const directory = (...entries) => [entries.length, 0, ...entries.flat(), 0, 0, 0, 0];

/** An Olympus note at `at`, whose serial number lies outside it, with a thumbnail and a stray preview. */
async function olympus(at: number) {
  const preview = await encode(scene(8, 8), { format: 'jpeg' });
  const values = at + 8 + 42;
  const length = 8 + 42 + 8 + 2 * preview.length;
  const tiff = new Uint8Array(at + length + 400);
  tiff.set(
    concat(
      utf8('II*\0\x08\0\0\0'),
      directory(entry(271, 2, 8, 60), entry(34665, 4, 1, 38)),
      directory(entry(37500, 7, length, at)),
    ),
  );
  tiff.set(utf8('OLYMPUS\0'), 60);
  const entries = directory(
    entry(0x100, 7, preview.length, values + 8),
    entry(0x207, 2, 8, values),
    entry(0x404, 2, 8, at + length + 300),
  );
  tiff.set(concat(utf8('OLYMP\0\x01\0'), entries, utf8('D4028\0\0\0'), preview, preview), at);
  tiff.set(utf8('SN12345\0'), at + length + 300);
  return tiff;
}

describe.skipIf(!hasExiftool)('a maker note keeps its values and loses its preview', () => {
  test.each(
    PICTURE_FORMATS.flatMap(
      (format) =>
        [
          [format, 200],
          [format, 900_000],
        ] as const,
    ),
  )('in %s, from offset %i', async (format, at) => {
    const exif = readExif(await olympus(at));
    const saved = writePicture(
      vips,
      { ...barePicture(scene(16, 16)), metadata: { exif } },
      { format },
    );
    const tags = tagsOf(onDisk(saved, 'out'));
    expect(tags).toMatchObject({
      'Olympus:CameraType': 'D4028',
      'Olympus:SerialNumber': 'SN12345',
    });
    expect(Object.keys(tags).filter((tag) => /Thumbnail|Warning/.test(tag))).toEqual([]);
    expect(ascii(saved).lastIndexOf('\xff\xd8\xff')).toBeLessThanOrEqual(0);
  });

  test.skipIf(!hasShared).each(['faults/files/Casio_EX-S1.jpg', 'faults/files/Olympus_X-2.jpg'])(
    'of %s',
    async (file) => {
      const path = shared(`data/${file}`);
      const notes = (of) =>
        Object.entries(tagsOf(of)).filter(([tag]) =>
          /^(Casio|Olympus|ExifTool):(?!Preview)/.test(tag),
        );
      expect(notes(path).length).toBeGreaterThan(15);
      for (const format of ['jpeg', 'tiff'] as const) {
        const saved = await resave(path, { format });
        expect(notes(saved)).toEqual(notes(path));
        expect(ascii(readFileSync(saved)).lastIndexOf('\xff\xd8\xff\xdb')).toBeLessThanOrEqual(0);
      }
    },
  );
});
