/** Faults that denoisers are known for. Each input is made here, and is no training picture's kin. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codecs } from '../src/node/files.ts';
import {
  around,
  floatRaster,
  toFloat,
  toGrey,
  toIntegers,
  type FloatRaster,
} from '../src/image/raster.ts';
import { scoped, toImage } from '../src/image/vips.ts';
import { barePicture, writePicture } from '../src/image/write.ts';
import { withCameraNoise } from '../src/noise/grain.ts';
import { Random } from '../src/noise/random.ts';
import { denoise, gain, withSide } from './support/denoising.ts';
import { ROOT } from './support/paths.ts';
import { decode, encode, scene } from './support/pictures.ts';
import { mean, rms } from './support/statistics.ts';

const { vips } = await codecs();
const SIDE = 288;
const sample = (await decode(readFileSync(`${ROOT}public/samples/chelsea.png`))).raster;
const cat = toFloat(sample, around(sample, SIDE));
const cup = (await decode(readFileSync(`${ROOT}public/samples/coffee.png`))).raster;

/** A picture whose samples are a function of place and channel. */
function drawn(value, bands = 3, width = SIDE, height = SIDE): FloatRaster {
  const raster = floatRaster({ width, height }, bands);
  raster.data = raster.data.map((_, i) => {
    const pixel = Math.floor(i / bands);
    return value(pixel % width, Math.floor(pixel / width), i % bands, i);
  });
  return raster;
}

function withGrain(clean: FloatRaster, radius: number, sigma: number) {
  const random = new Random(3);
  const white = drawn(() => random.normal(), 1);
  const grain = scoped(vips, () =>
    toImage(vips, white).gaussblur(radius, { precision: 'float', min_ampl: 0.01 }).writeToMemory(),
  );
  const scale = sigma / 255 / rms(grain);
  return toIntegers(
    drawn((x, y, _, i) => clean.data[i] + scale * grain[y * SIDE + x], clean.bands),
    8,
  );
}

const minus = (a, b) =>
  toFloat(a).data.map(
    (
      (other) => (v, i) =>
        255 * (v - other[i])
    )(toFloat(b).data),
  );

test.each([
  // Not on fur, which such grain can't be told from.
  ['fine colourless grain', toFloat(cup, around(cup, SIDE)), 0.55, 12, 3],
  ['black-and-white film', toGrey(cat), 0.8, 22, 4],
  ['coarse film', scene(SIDE, SIDE, { bits: 32 }), 1.4, 11, 6],
])('%s is cleaned evenly, with no islands', async (_, clean, radius, sigma, least) => {
  const noisy = withGrain(clean, radius, sigma);
  const result = await denoise(noisy);
  expect(gain(clean, noisy, result)).toBeGreaterThan(least);
  const removed = { ...clean, data: minus(noisy, result) };
  const blocks = Array.from({ length: (SIDE / 16) ** 2 }, (__, i) => {
    const [x, y] = [(i * 16) % SIDE, 16 * Math.floor((i * 16) / SIDE)];
    return rms(toFloat(removed, { x, y, width: 16, height: 16 }).data);
  });
  expect(mean(blocks.map((level) => Number(level < 0.4 * sigma)))).toBeLessThan(0.01);
});

test('faint stars stay, and bright ones keep their colour', async () => {
  const random = new Random(5);
  // One in each square of 18 pixels: faint and white, or bright and red or blue.
  const stars = Array.from({ length: 256 }, (_, i) => ({
    x: 18 * (i % 16) + 4 + Math.floor(10 * random.uniform()),
    y: 18 * (i >> 4) + 4 + Math.floor(10 * random.uniform()),
    colour: [
      [25, 25, 25],
      [75, 60, 45],
      [25, 25, 25],
      [45, 60, 75],
      [12, 12, 12],
    ][i % 5],
  }));
  const sky = drawn((_, y, c) => (24 + 6 * c + y / 40) / 255);
  const clean = drawn((x, y, c, i) => {
    const star = stars[16 * Math.floor(y / 18) + Math.floor(x / 18)];
    return (
      sky.data[i] +
      (star.colour[c] / 255) * Math.exp(-((x - star.x) ** 2 + (y - star.y) ** 2) / 1.6)
    );
  });
  const noisy = toIntegers(
    drawn((...[, , , i]) => clean.data[i] + (7 / 255) * random.normal()),
    8,
  );
  const kept = minus(await denoise(noisy), sky);
  const peakOf = ({ x, y }) => kept.subarray(3 * (y * SIDE + x), 3 * (y * SIDE + x + 1));
  const faint = stars.filter(({ colour }) => colour[1] === 25);
  expect(mean(faint.map((star) => Number(mean(peakOf(star)) > 12.5)))).toBeGreaterThan(0.6);
  const tints = stars
    .filter(({ colour }) => colour[1] === 60)
    .map((star) => (peakOf(star)[0] - peakOf(star)[2]) / (star.colour[0] - star.colour[2]));
  expect(mean(tints)).toBeGreaterThan(0.5);
});

const dim = drawn((...[, , , i]) => 0.6 * cat.data[i]);

test('hot pixels go', async () => {
  const [noisy, random] = [withCameraNoise(dim), new Random(9)];
  const hot = Array.from({ length: 90 }, (_, i) => {
    const at = 3 * Math.floor(random.uniform() * SIDE ** 2);
    return i % 3 === 0 ? [at, at + 1, at + 2] : [at + ((i % 4) % 3)];
  }).flat();
  for (const at of hot) noisy.data[at] = 255;
  const error = minus(await denoise(noisy), dim);
  expect(mean(hot.map((at) => Number(Math.abs(error[at]) > 30)))).toBeLessThan(0.05);
});

test.each(['rows', 'columns'])('strong banding in %s is more than halved', async (kind) => {
  const random = new Random(11);
  const clean = scene(SIDE, SIDE, { bits: 32 });
  const offsets = Array.from({ length: SIDE }, () => 4 * random.normal());
  const banded = drawn(
    (x, y, _, i) => clean.data[i] + (offsets[kind === 'rows' ? y : x] + 5 * random.normal()) / 255,
  );
  const error = { ...clean, data: minus(await denoise(toIntegers(banded, 8)), clean) };
  const line = (at) =>
    kind === 'rows'
      ? { x: 0, y: at, width: SIDE, height: 1 }
      : { x: at, y: 0, width: 1, height: SIDE };
  expect(rms(offsets.map((_, at) => mean(toFloat(error, line(at)).data)))).toBeLessThan(0.5 * 4);
});

test('a highlight far above white is cleaned, and gets no coloured ring', async () => {
  const random = new Random(13);
  const sun = (x, y) => 30 * Math.exp(-((x - 144) ** 2 + (y - 144) ** 2) / 300);
  const clean = drawn((x, y, c, i) => cat.data[i] ** 2.2 / 2 + sun(x, y) * (1 - c / 10));
  const noisy = drawn(
    (...[, , , i]) => clean.data[i] + 0.05 * Math.sqrt(clean.data[i]) * random.normal(),
  );
  const result = await denoise((await decode(await encode(noisy, { format: 'tiff' }))).raster);
  const [before, after] = [minus(noisy, clean), minus(result, clean)];
  for (const [low, high] of [
    [0, 1],
    [1, 4],
    [4, 99],
  ]) {
    const within = (errors) =>
      rms(errors.filter((_, i) => clean.data[i] > low && clean.data[i] <= high));
    expect(within(after)).toBeLessThan(within(before));
  }
});

const pano = (tags: string) =>
  `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:Description GPano:ProjectionType="equirectangular" ${tags}/></x:xmpmeta>`;
const opened = async (raster, xmp) =>
  (await decode(writePicture(vips, { ...barePicture(raster), metadata: { xmp } }, {}))).raster;

test.each([
  [512, 1024, 1.2],
  // Its two ends lie differently on the network's grid.
  [501, 256, 1.4],
])('a 360° panorama %i wide has no seam where its ends meet', async (width, side, most) => {
  const random = new Random(17);
  const clean = drawn(
    (x, y, c) => 0.5 + 0.2 * Math.sin((2 * Math.PI * x) / width + c) + y / 2000,
    3,
    width,
  );
  const noisy = toIntegers(
    drawn((...[, , , i]) => clean.data[i] + 0.1 * random.normal(), 3, width),
    8,
  );
  const raster = await opened(noisy, pano(''));
  const result = await denoise(
    { ...raster, data: Uint16Array.from(raster.data, (v) => v * 257), white: 65535 },
    undefined,
    {},
    withSide(side),
  );
  const error = { ...clean, data: minus(result, clean) };
  const column = (x) => toFloat(error, { x, y: 0, width: 1, height: SIDE });
  const step = (x) => rms(minus(column(x), column((x + 1) % width)));
  const inside = Array.from({ length: 64 }, (_, x) => step(100 + x));
  expect(step(width - 1)).toBeLessThan(most * Math.max(...inside));
});

test('a part of a panorama does not wrap', async () => {
  const widths = (part) =>
    `GPano:CroppedAreaImageWidthPixels="${part}" GPano:FullPanoWidthPixels="64"`;
  expect((await opened(scene(32, 16), pano(widths(32)))).wraps).toBeUndefined();
  expect((await opened(scene(32, 16), pano(widths(64)))).wraps).toBe(true);
});
