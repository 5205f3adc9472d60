import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from '../src/experiment/csv.ts';
import { DEFAULT_SETUP, fromQuery, toQuery } from '../src/state/setup.ts';

test('every setting survives a link', () => {
  const setup = {
    sample: 'camera',
    kind: 'painted',
    sigma: 12.5,
    read: 3,
    density: 9,
    iso: 800,
    grain: 4,
    painted: DEFAULT_SETUP.painted.with(5, 75),
    clip: true,
    jpeg: 60,
    seed: 99,
    grey: true,
    deamnet: 'deamnet-photo',
    vdn: 'vdn',
    stages: 2,
    view: 'stages',
    split: true,
    left: 'vdn',
    right: 'clean',
  } as const;
  expect(fromQuery(toQuery(setup))).toEqual(setup);
});

test('any value at all gives a setup that a link can hold', () => {
  const values = fc.oneof(fc.string(), fc.double().map(String), fc.integer().map(String));
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...Object.keys(DEFAULT_SETUP)), values), (query) => {
      const setup = fromQuery(String(new URLSearchParams(query)));
      expect(fromQuery(toQuery(setup))).toEqual(setup);
      expect(setup.sigma >= 0 && setup.sigma <= 75 && [1, 2, 3, 4].includes(setup.stages)).toBe(
        true,
      );
    }),
  );
});

test.each(['=A1.png', '+1.png', '-1.png', '@x.png', ' =A1.png', '\t1.png'])(
  'the name %j is no formula in CSV',
  (name) => {
    const scores = { psnr: 30, ssim: NaN, noisyPsnr: 20, noisySsim: 0.5 };
    expect(
      toCsv([[name, { ...scores, rows: [{ ...scores, name }], failures: [] }]]).split('\r\n')[1],
    ).toBe(`"'${name}","'${name}",20.0000,0.500000,30.0000,,`);
  },
);
