/** Adds seeded synthetic noise to a clean picture. */
import { srgbCurve, srgbSample } from '../image/metadata/icc.ts';
import {
  floatRaster,
  toFloat,
  toGrey,
  toIntegers,
  type FloatRaster,
  type Raster,
} from '../image/raster.ts';
import { bayerFields, grainField } from './fields.ts';
import { gaussianMap } from './maps.ts';
import { Random } from './random.ts';
import { isGaussian, ISO, type NoiseSpec } from './spec.ts';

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
  sample(value: number, pixel: number, channel: number): number;
  variance(value: number, pixel: number, channel: number): number;
}

/** Electrons in a sensor's cell at white and ISO 100, and the σ of reading them. */
const [FULL_WELL, READ_ELECTRONS] = [12_000, 2];
/** White balance raises red and blue, and their noise. Green has twice the cells. */
const GAINS = [2, 0.75, 1.6];

function camera(iso: number, clean: FloatRaster, random: Random): Process {
  const fields = bayerFields(clean, random);
  const colourOf = (channel: number): number => (clean.bands === 1 ? 1 : channel);
  const shifted = (value: number, channel: number, deviations: number): number => {
    const electron = (GAINS[colourOf(channel)]! * iso) / ISO.least / FULL_WELL;
    const light = srgbCurve(Math.max(value, 0));
    const spread = Math.sqrt(electron * light + (electron * READ_ELECTRONS) ** 2);
    return srgbSample(Math.max(0, light + deviations * spread));
  };
  return {
    sample: (value, pixel, channel) => shifted(value, channel, fields[colourOf(channel)]!(pixel)),
    variance: (value, _, channel) =>
      ((shifted(value, channel, 1) - shifted(value, channel, -1)) / 2) ** 2,
  };
}

/** Colourless, and strongest in the mid-tones. */
function film({ sigma, grain }: NoiseSpec, clean: FloatRaster, random: Random): Process {
  const [field, tones] = [grainField(clean, grain, random), toGrey(clean).data];
  const variance = (_: number, pixel: number): number =>
    (sigma / 255) ** 2 * Math.max(0.1, 4 * tones[pixel]! * (1 - tones[pixel]!));
  return {
    sample: (value, pixel) => value + Math.sqrt(variance(value, pixel)) * field(pixel),
    variance,
  };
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
  if (spec.kind === 'camera') return camera(spec.iso, clean, random);
  if (spec.kind === 'film') return film(spec, clean, random);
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
      noisy.data[i] = process.sample(data[i]!, pixel, c);
      variance += process.variance(data[i]!, pixel, c);
    }
    sigma.data[pixel] = Math.sqrt(variance / bands);
  }
  if (!spec.clip && !spec.jpeg) return { noisy, sigma };
  const rounded = toIntegers(noisy, 8);
  return { noisy: toFloat(spec.jpeg ? await compress(rounded, spec.jpeg) : rounded), sigma };
}
