/** The brush, and the amounts for shadows and highlights. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyStrength, FULL } from '../src/denoise/strength.ts';
import { whole } from '../src/image/raster.ts';
import { render } from '../src/view/render.ts';
import { scene } from './support/pictures.ts';

const grey = (width: number, height: number, value: (x: number) => number) => ({
  width,
  height,
  bands: 1,
  white: 255,
  data: Uint8Array.from({ length: width * height }, (_, i) => value(i % width)),
});

test('shadows and highlights each act on their own tones', () => {
  const [denoised, noisy] = [0, 20].map((noise) => grey(3, 1, (x) => [10, 128, 230][x] + noise));
  const mix = (amounts) => [...applyStrength(noisy, denoised, { ...FULL, ...amounts }).data];
  expect(mix({ shadows: 0 })).toEqual([30, 128, 230]);
  expect(mix({ highlights: 50 })).toEqual([10, 128, 240]);
});

test('a stroke leaves no gaps, fades at its rim, and a later one paints over it', () => {
  const [noisy, denoised] = [0, 200].map((value) => grey(3000, 200, () => value));
  const line = {
    points: [
      { x: 100, y: 100 },
      { x: 2900, y: 100 },
    ],
    radius: 60,
    softness: 0.5,
    up: false,
  };
  const dot = { ...line, points: [{ x: 1500, y: 100 }], up: true };
  const { data } = applyStrength(noisy, denoised, { ...FULL, strength: 50, strokes: [line, dot] });
  const at = (x, y) => data[y * 3000 + x];
  expect([at(700, 100), at(700, 125), at(700, 170), at(1500, 100)]).toEqual([0, 0, 100, 200]);
  expect(at(700, 145)).toBeCloseTo(50, -1);
});

test('any part of a painted picture is drawn as it is saved', () => {
  const [clean, noisy] = [0, 25].map((sigma) => scene(2100, 40, { sigma }));
  const point = fc.record({
    x: fc.integer({ min: -50, max: 2150 }),
    y: fc.integer({ min: -20, max: 60 }),
  });
  const stroke = fc.record({
    points: fc.array(point, { minLength: 1, maxLength: 4 }),
    radius: fc.integer({ min: 1, max: 80 }),
    softness: fc.constantFrom(0, 0.4, 1),
    up: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(stroke, { maxLength: 6 }), fc.nat(1900), (strokes, x) => {
      const amounts = { ...FULL, strength: 60, shadows: 30, detail: 50, strokes };
      const rect = { ...whole(clean), x, y: 7, width: 200, height: 30 };
      const frame = { rect, width: 200, height: 30 };
      const saved = render({ raster: applyStrength(noisy, clean, amounts) }, frame);
      const drawn = render({ raster: clean, original: noisy }, { ...frame, amounts });
      expect(Buffer.from(drawn).equals(Buffer.from(saved))).toBe(true);
    }),
    { numRuns: 25 },
  );
});
