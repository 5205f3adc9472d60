import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { codecs } from '../src/node/files.ts';
import { decoder, encoder, encodingOf } from '../src/image/encoding.ts';
import { makeProfile, SRGB_PRIMARIES, srgbCurve } from '../src/image/metadata/icc.ts';
import { around, toFloat, toIntegers } from '../src/image/raster.ts';
import { barePicture, writePicture } from '../src/image/write.ts';
import { addNoise } from '../src/noise/noise.ts';
import { DEFAULT_NOISE } from '../src/noise/spec.ts';
import { denoise, gain, services } from './support/denoising.ts';
import { ROOT } from './support/paths.ts';
import { decode, largestDifference, scene } from './support/pictures.ts';

const { vips } = await codecs();
const photo = (await decode(readFileSync(`${ROOT}public/samples/coffee.png`))).raster;
const clean = toFloat(photo, around(photo, 288));
const noisy = toFloat(
  (await addNoise(clean, { ...DEFAULT_NOISE, sigma: 15, clip: true }, services.files.compress))
    .noisy,
);
const usual = await denoise(noisy);

const mapped = (raster, curve) => ({ ...raster, data: raster.data.map(curve) });
const toSrgb = (v) => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);

async function throughFile(raster, metadata = {}) {
  const bytes = writePicture(vips, { ...barePicture(raster), metadata }, { format: 'tiff' });
  return (await decode(bytes)).raster;
}

describe('a picture is cleaned as well as at full range', () => {
  test.each([
    ['8 bits in 16', 16, 255 / 65535, 0],
    ['10 bits in 16', 16, 1023 / 65535, 0],
    ['12 bits in 16', 16, 4095 / 65535, 0],
    ['14 bits in 16', 16, 16383 / 65535, 0],
    ['floats from -1 to 1', 32, 2, -1],
    ['floats with white at 3', 32, 3, 0],
    ['floats with white at 0.01', 32, 0.01, 0],
    ['floats with white at 255', 32, 255, 0],
    ['floats with white at 4095', 32, 4095, 0],
  ])('as %s', async (_, bits, scale, black) => {
    const stored = mapped(noisy, (v) => black + scale * v);
    const result = await denoise(await throughFile(bits === 16 ? toIntegers(stored, 16) : stored));
    const numbers = toFloat(bits === 16 ? result : { ...result, white: 1 });
    const back = mapped(numbers, (v) => (v - black) / scale);
    expect(gain(clean, noisy, back)).toBeGreaterThan(gain(clean, noisy, usual) - 0.15);
  });

  test.each([1, 0.1])('in linear light, exposed to %d of white', async (exposure) => {
    const icc = makeProfile(SRGB_PRIMARIES, (v) => v, false);
    const stored = toIntegers(
      mapped(noisy, (v) => exposure * srgbCurve(v)),
      16,
    );
    const result = toFloat(await denoise(await throughFile(stored, { icc })));
    const back = mapped(result, (v) => toSrgb(v / exposure));
    expect(gain(clean, noisy, back)).toBeGreaterThan(gain(clean, noisy, usual) - 0.5);
  });
});

describe('a picture is still cleaned throughout', () => {
  test('where a third of it is far above white', async () => {
    const light = (i) => (i < 96 * 288 * 3 ? 20 : 1);
    const result = await denoise(await throughFile(mapped(noisy, (v, i) => v * light(i))));
    const back = mapped(result, (v, i) => v / light(i));
    expect(result.white).toBe(1);
    for (const part of [
      { x: 0, y: 0, width: 288, height: 96 },
      { x: 0, y: 96, width: 288, height: 192 },
    ])
      expect(gain(clean, noisy, back, part)).toBeGreaterThan(5);
  });
});

test.each([16, 32])('a picture of %i bits that really is dark is not harmed', async (bits) => {
  const dark = mapped(noisy, (v) => v / 5);
  const stored = bits === 16 ? toIntegers(dark, 16) : dark;
  const [result, asItIs] = [await denoise(await throughFile(stored)), await denoise(stored)];
  const truth = mapped(clean, (v) => v / 5);
  expect(gain(truth, dark, result)).toBeGreaterThanOrEqual(gain(truth, dark, asItIs));
});

test('a stray highlight neither flattens the picture nor is lost', async () => {
  const stored = mapped(noisy, (v, i) => (i < 3 ? 5000 : v));
  const result = await denoise(await throughFile(stored));
  const rest = { x: 0, y: 16, width: 288, height: 272 };
  expect(gain(clean, noisy, result, rest)).toBeGreaterThan(gain(clean, noisy, usual, rest) - 0.3);
  expect(result.data[0]).toBeCloseTo(5000, -1);
});

test('ordinary pictures, and all for the Gaussian models, are taken as they are', async () => {
  for (const raster of [
    photo,
    toIntegers(noisy, 16),
    noisy,
    toIntegers(
      mapped(noisy, (v) => v / 5),
      8,
    ),
  ])
    expect(encodingOf(raster, false)).toBeUndefined();
  const dark = toIntegers(
    mapped(scene(48, 48, { sigma: 40, bits: 32 }), (v) => v / 4),
    16,
  );
  const [read, told] = [await throughFile(dark), { sigma: 10 }];
  expect(read.encoding).toBeDefined();
  const [a, b] = [await denoise(read, 'deamnet', told), await denoise(dark, 'deamnet', told)];
  expect(largestDifference(a.data, b.data)).toBe(0);
});

test('any picture gets a curve that stays within 0..1 and can be undone', () => {
  const value = fc.oneof(fc.constantFrom(0, 1), fc.float({ min: -1e6, max: 1e6, noNaN: true }));
  fc.assert(
    fc.property(
      fc.array(value, { minLength: 1, maxLength: 40 }),
      fc.boolean(),
      (values, linear) => {
        const data = Float32Array.from(values);
        const encoding = encodingOf(
          { width: data.length, height: 1, bands: 1, white: 1, data },
          linear,
        );
        fc.pre(encoding !== undefined);
        for (const sample of data.filter((v) => v >= encoding.black && v <= encoding.top)) {
          const encoded = encoder(encoding)(sample);
          expect(Math.abs(encoded - 0.5)).toBeLessThanOrEqual(0.5 + 1e-9);
          expect(Math.abs(decoder(encoding)(encoded) - sample)).toBeLessThanOrEqual(
            1e-9 * (encoding.top - encoding.black),
          );
        }
      },
    ),
    { numRuns: 500 },
  );
});
