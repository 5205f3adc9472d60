/** Maps of σ for Gaussian noise that varies across the picture, in 0..1. */
import { floatRaster, resizePlane, type FloatRaster, type Size } from '../image/raster.ts';
import type { Random } from './random.ts';
import { PAINT_SIDE, type NoiseSpec } from './spec.ts';

const SIDE = 256;

/** Samples a function of 0..1 × 0..1, and rescales it to span σ 10 to 75. */
function vdnCase(height: (across: number, down: number) => number): FloatRaster {
  const values = Float64Array.from({ length: SIDE * SIDE }, (_, i) =>
    height((i % SIDE) / (SIDE - 1), Math.floor(i / SIDE) / (SIDE - 1)),
  );
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const map = floatRaster({ width: SIDE, height: SIDE }, 1);
  map.data.set(values.map((value) => (10 + (65 * (value - low)) / (high - low)) / 255));
  return map;
}

function peaks(across: number, down: number): number {
  const [x, y] = [6 * across - 3, 6 * down - 3];
  return (
    3 * (1 - x) ** 2 * Math.exp(-(x ** 2) - (y + 1) ** 2) -
    10 * (x / 5 - x ** 3 - y ** 5) * Math.exp(-(x ** 2) - y ** 2) -
    Math.exp(-((x + 1) ** 2) - y ** 2) / 3
  );
}

const waves = (across: number, down: number): number =>
  Math.sin(1 + 9 * across) + Math.cos(1 + 19 * down);

function bumps(random: Random): (across: number, down: number) => number {
  const all = Array.from({ length: 64 }, (_, cell) => ({
    x: ((cell % 8) + random.uniform()) / 8,
    y: (Math.floor(cell / 8) + random.uniform()) / 8,
    variance: ((16 + 16 * random.uniform()) / SIDE) ** 2,
  }));
  return (across, down) =>
    all.reduce(
      (sum, { x, y, variance }) =>
        sum + Math.exp(-((across - x) ** 2 + (down - y) ** 2) / (2 * variance)) / variance,
      0,
    );
}

function cells(side: number, sigmas: number[]): FloatRaster {
  const data = Float32Array.from(sigmas, (sigma) => sigma / 255);
  return { width: side, height: side, bands: 1, white: 1, data };
}

export function gaussianMap(spec: NoiseSpec, size: Size, random: Random): FloatRaster {
  const small = (): FloatRaster => {
    if (spec.kind === 'case1') return vdnCase(peaks);
    if (spec.kind === 'case2') return vdnCase(waves);
    if (spec.kind === 'case3') return vdnCase(bumps(random));
    return spec.kind === 'painted' ? cells(PAINT_SIDE, spec.painted) : cells(1, [spec.sigma]);
  };
  return resizePlane(small(), size);
}
