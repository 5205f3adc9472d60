/** The playground's maps, each with its colour scale. Pictures must match in size and bands. */
import { floatRaster, type FloatRaster, type Raster } from '../image/raster.ts';
import { ssimMap } from '../metrics/metrics.ts';
import type { Scale } from '../view/scales.ts';

export interface ScaledMap {
  raster: FloatRaster;
  scale: Scale;
}

const UNIT = { palette: 'rising', low: 0, high: 1, factor: 1 } as const;

/** The mean over channels of a term in a − b. */
function perPixel(a: Raster, b: Raster, term: (difference: number) => number): FloatRaster {
  const map = floatRaster(a, 1);
  for (let i = 0; i < a.data.length; i++)
    map.data[Math.floor(i / a.bands)]! += term(a.data[i]! - b.data[i]!) / a.bands;
  return map;
}

/** A round level, of 255, a little above the strongest noise. Maps of one experiment share it. */
export function rangeOf(sigma: FloatRaster): number {
  const strongest = 255 * sigma.data.reduce((a, b) => Math.max(a, b));
  return Math.max(10, Math.ceil((strongest * 1.05) / 10) * 10);
}

export const removedMap = (noisy: Raster, result: Raster, range: number): ScaledMap => ({
  raster: perPixel(noisy, result, (difference) => difference),
  scale: {
    palette: 'signed',
    low: -range,
    high: range,
    factor: 255,
    label: 'Noisy − denoised, of 255',
  },
});

export const errorMap = (clean: Raster, result: Raster, range: number): ScaledMap => ({
  raster: perPixel(clean, result, Math.abs),
  scale: { ...UNIT, high: range, factor: 255, label: 'Absolute error, of 255' },
});

export const similarityMap = (clean: Raster, result: Raster): ScaledMap => ({
  raster: ssimMap(clean, result),
  scale: { ...UNIT, label: 'SSIM' },
});

/** β varies little, so its scale spans only the central 99% of its values. */
export function gateMap(gate: FloatRaster): ScaledMap {
  const sorted = gate.data.toSorted();
  const percent = (share: number): number =>
    Math.floor(100 * sorted[Math.floor(share * sorted.length)]!);
  const ends = { low: percent(0.005) / 100, high: (percent(0.995) + 1) / 100 };
  return { raster: gate, scale: { ...UNIT, ...ends, label: 'Gate β' } };
}
