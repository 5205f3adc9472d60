import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concat, utf8, viewOf } from '../src/image/bytes.ts';
import { planSave } from '../src/image/formats.ts';
import { compare } from '../src/metrics/metrics.ts';
import { hasShared, shared } from './support/paths.ts';
import { decode } from './support/pictures.ts';

const words = (...values: number[]) => [...new Uint8Array(Uint32Array.from(values).buffer)];

/** `table` is the palette or the masks. */
function bmp(
  bits: number,
  pixels: number[],
  { width = 2, height = 1, compression = 0, table = [] } = {},
) {
  const bytes = concat(utf8('BM'), new Uint8Array(52), words(...table), pixels);
  const start = 54 + 4 * table.length;
  const fields = {
    2: bytes.length,
    10: start,
    14: 40,
    18: width,
    22: height,
    26: 1 + (bits << 16),
    30: compression,
  };
  for (const [at, value] of Object.entries(fields)) viewOf(bytes).setInt32(Number(at), value, true);
  return bytes;
}
const samples = async (bytes) => [...(await decode(bytes)).raster.data];
const GREYS = [0x000000, 0x111111, 0x222222, 0x333333];

test('BMP is read as RGB, bottom row first, and its unused byte is no alpha', async () => {
  const pixels = [1, 2, 3, 4, 5, 6, 0, 0, 7, 8, 9, 10, 11, 12, 0, 0];
  const rows = await decode(bmp(24, pixels, { height: 2 }));
  expect([...rows.raster.data]).toEqual([9, 8, 7, 12, 11, 10, 3, 2, 1, 6, 5, 4]);
  expect(await samples(bmp(24, pixels, { height: -2 }))).toEqual([
    3, 2, 1, 6, 5, 4, 9, 8, 7, 12, 11, 10,
  ]);
  expect(await samples(bmp(32, [1, 2, 3, 0, 4, 5, 6, 0]))).toEqual([3, 2, 1, 6, 5, 4]);
  expect(await samples(bmp(32, [1, 2, 3, 0, 4, 5, 6, 9]))).toEqual([3, 2, 1, 0, 6, 5, 4, 9]);
  expect(planSave(rows.facts, {}).format).toBe('png');
});

test('bit fields of any width reach white', async () => {
  expect(await samples(bmp(16, [0xff, 0x7f, 0x10, 0]))).toEqual([255, 255, 255, 0, 0, 132]);
  const fields = (...table) => ({ compression: 3, table });
  expect(await samples(bmp(16, [0xff, 0xff, 0x20, 0], fields(0xf800, 0x7e0, 0x1f)))).toEqual([
    255, 255, 255, 0, 4, 0,
  ]);
  expect(
    await samples(bmp(32, words(0xffe00000, 0x401), fields(0xffe00000, 0x1ffc00, 0x3ff))),
  ).toEqual([65535, 0, 0, 0, 32, 64]);
});

test("palettes are read at each depth, and in OS/2's form", async () => {
  for (const [bits, first] of [
    [1, 0x80],
    [2, 0x40],
    [4, 0x10],
    [8, 1],
  ])
    expect(await samples(bmp(bits, [first, 0, 0, 0], { table: GREYS }))).toEqual([0x11, 0]);
  const os2 = concat(
    utf8('BM'),
    words(36, 0, 32, 12, 2 + (1 << 16), 1 + (1 << 16)),
    [1, 2, 3, 4, 5, 6],
    [0x40, 0, 0, 0],
  );
  expect(await samples(os2)).toEqual([3, 2, 1, 6, 5, 4]);
});

const RUNS = [
  [8, 1, [2, 1, 0, 3, 2, 3, 2, 0, 0, 0, 0, 2, 3, 0, 2, 3, 0, 1]],
  [4, 2, [2, 0x11, 0, 3, 0x23, 0x20, 0, 0, 0, 2, 3, 0, 2, 0x33, 0, 1]],
] as const;

test.each(RUNS)(
  'runs of %i bits are read, and refused if they stop early',
  async (bits, compression, runs) => {
    const file = bmp(bits, [...runs], { width: 5, height: 2, compression, table: GREYS });
    expect(await samples(file)).toEqual(
      [0, 0, 0, 3, 3, 1, 1, 2, 3, 2].map((index) => index * 0x11),
    );
    for (let cut = 3; cut < runs.length; cut++)
      await expect(decode(file.subarray(0, -cut))).rejects.toThrow(/truncated/);
  },
);

test('a short file, a huge one and an unknown kind are refused by name', async () => {
  await expect(decode(bmp(24, [1, 2, 3, 4, 5]))).rejects.toThrow(/truncated/);
  await expect(
    decode(bmp(8, [0, 1], { width: 20000, height: 20000, compression: 1 })),
  ).rejects.toThrow(/above the limit/);
  await expect(decode(bmp(0, [0], { compression: 4 }))).rejects.toThrow(
    /can't read a BMP of 0 bits with compression 4/,
  );
});

test('any bytes as runs give a whole picture or a refusal', async () => {
  const bytes = fc.array(fc.constantFrom(0, 0, 0, 1, 2, 3, 255), { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(bytes, fc.constantFrom(...RUNS), async (runs, [bits, compression]) => {
      const file = bmp(bits, runs, { width: 3, height: 2, compression, table: GREYS });
      const outcome = await decode(file).then(
        ({ raster }) => raster.data.length / raster.bands,
        ({ cause }) => cause.message,
      );
      expect(String(outcome)).toMatch(/^6$|pixels end early/);
    }),
  );
});

test.skipIf(!hasShared)("the BMP Suite's one picture comes out alike from its forms", async () => {
  const read = (name) => decode(readFileSync(shared(`data/faults/files/${name}.bmp`)));
  const { raster } = await read('rgb32-111110');
  expect(compare(raster, (await read('rgb16')).raster).psnr).toBeGreaterThan(40);
  expect(compare(raster, (await read('pal8os2')).raster).psnr).toBeGreaterThan(22);
  await expect(read('50_rle')).rejects.toThrow(/truncated/);
});
