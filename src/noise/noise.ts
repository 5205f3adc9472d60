/** Adds seeded synthetic noise to a clean picture. */
import {
  floatRaster,
  toFloat,
  toIntegers,
  type FloatRaster,
  type Raster,
} from '../image/raster.ts';
import { gaussianMap } from './maps.ts';
import { Random } from './random.ts';
import { isGaussian, type NoiseSpec } from './spec.ts';

export interface Noisy {
  noisy: FloatRaster;
  /** The noise's true standard deviation at each pixel, before any clipping or compression. */
  sigma: FloatRaster;
}

/** Saves a raster as JPEG and reads it back. */
export type Compress = (raster: Raster, quality: number) => Promise<Raster>;

interface Process {
  /** Called at the start of each pixel. */
  next?(): void;
  sample(value: number, pixel: number): number;
  variance(value: number, pixel: number): number;
}

function processOf(spec: NoiseSpec, clean: FloatRaster, random: Random): Process {
  const [sigma, read, density] = [spec.sigma / 255, spec.read / 255, spec.density / 100];
  if (isGaussian(spec)) {
    const map = gaussianMap(spec, clean, random).data;
    return {
      sample: (value, pixel) => value + map[pixel]! * random.normal(),
      variance: (_, pixel) => map[pixel]! ** 2,
    };
  }
  if (spec.kind === 'speckle') {
    return {
      sample: (value) => value * (1 + sigma * random.normal()),
      variance: (value) => (value * sigma) ** 2,
    };
  }
  if (spec.kind === 'poisson') {
    const photon = sigma ** 2;
    return {
      sample: (value) =>
        (photon ? photon * random.poisson(Math.max(value, 0) / photon) : value) +
        read * random.normal(),
      variance: (value) => photon * Math.max(value, 0) + read ** 2,
    };
  }
  let chance = 1;
  return {
    next: () => (chance = random.uniform()),
    sample: (value) => (chance >= density ? value : chance < density / 2 ? 0 : 1),
    variance: (value) => (density * (value ** 2 + (1 - value) ** 2)) / 2,
  };
}

export async function addNoise(
  clean: FloatRaster,
  spec: NoiseSpec,
  compress: Compress,
): Promise<Noisy> {
  const { bands, data } = clean;
  const process = processOf(spec, clean, new Random(spec.seed));
  const noisy = floatRaster(clean, bands);
  const sigma = floatRaster(clean, 1);
  for (let pixel = 0, i = 0; i < data.length; pixel++) {
    process.next?.();
    let variance = 0;
    for (let c = 0; c < bands; c++, i++) {
      noisy.data[i] = process.sample(data[i]!, pixel);
      variance += process.variance(data[i]!, pixel);
    }
    sigma.data[pixel] = Math.sqrt(variance / bands);
  }
  if (!spec.clip && !spec.jpeg) return { noisy, sigma };
  const rounded = toIntegers(noisy, 8);
  return { noisy: toFloat(spec.jpeg ? await compress(rounded, spec.jpeg) : rounded), sigma };
}
