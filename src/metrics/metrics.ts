/** PSNR and SSIM as scikit-image computes them, over the colour channels. */
import { DegrainError } from '../errors.ts';
import {
  colourBands,
  floatRaster,
  sizeText,
  whole,
  type FloatRaster,
  type Raster,
  type Rect,
} from '../image/raster.ts';
import { SSIM_RADIUS, ssimOfChannel } from './ssim.ts';

export interface Scores {
  /** Infinity for identical pictures. */
  psnr: number;
  /** NaN where the region is smaller than SSIM's 11 × 11 window. */
  ssim: number;
}

export function checkSameSize(reference: Raster, test: Raster): void {
  if (reference.width !== test.width || reference.height !== test.height) {
    throw new DegrainError(
      'settings',
      `the reference is ${sizeText(reference)} and the picture is ${sizeText(test)}. They must be the same size.`,
    );
  }
}

/** A grey picture is compared with each channel of a colour one. */
const channelsOf = (a: Raster, b: Raster): number => Math.max(colourBands(a), colourBands(b));

function psnr(a: Raster, b: Raster, rect: Rect): number {
  const channels = channelsOf(a, b);
  const { data: first, bands: firstStep } = a;
  const { data: second, bands: secondStep } = b;
  const ratio = a.white / b.white;
  let sum = 0;
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    for (let c = 0; c < channels; c++) {
      let i = (y * a.width + rect.x) * firstStep + (c % colourBands(a));
      let j = (y * a.width + rect.x) * secondStep + (c % colourBands(b));
      for (let x = rect.width; x > 0; x--, i += firstStep, j += secondStep) {
        const difference = first[i]! - second[j]! * ratio;
        sum += difference * difference;
      }
    }
  }
  return 10 * Math.log10((a.white ** 2 * rect.width * rect.height * channels) / sum);
}

function ssim(a: Raster, b: Raster, rect: Rect, map?: Float32Array): number {
  if (Math.min(rect.width, rect.height) <= 2 * SSIM_RADIUS) return NaN;
  const channels = channelsOf(a, b);
  let sum = 0;
  for (let c = 0; c < channels; c++) sum += ssimOfChannel(a, b, c, rect, map);
  return sum / channels;
}

export function compare(reference: Raster, test: Raster, rect: Rect = whole(reference)): Scores {
  checkSameSize(reference, test);
  return { psnr: psnr(reference, test, rect), ssim: ssim(reference, test, rect) };
}

/** SSIM around each pixel. Near the edges, where the window doesn't fit, the nearest value. */
export function ssimMap(reference: Raster, test: Raster): FloatRaster {
  const { width, height } = reference;
  const map = floatRaster(reference, 1);
  const sums = new Float32Array(width * height);
  if (Number.isNaN(ssim(reference, test, whole(reference), sums))) return map;
  const inside = (value: number, length: number): number =>
    Math.min(Math.max(value, SSIM_RADIUS), length - 1 - SSIM_RADIUS);
  const channels = channelsOf(reference, test);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      map.data[y * width + x] = sums[inside(y, height) * width + inside(x, width)]! / channels;
    }
  }
  return map;
}
