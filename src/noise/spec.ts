/** What noise to add. Levels are on the scale of 0 to 255. */

export const NOISE_KINDS = [
  'gaussian',
  'case1',
  'case2',
  'case3',
  'painted',
  'poisson',
  'speckle',
  'impulse',
  'camera',
  'film',
] as const;

export const MAX_SIGMA = 75;
export const ISO = { least: 100, most: 102_400 };
export const MAX_GRAIN = 8;
/** A painted σ map has this many cells a side. */
export const PAINT_SIDE = 12;

export interface NoiseSpec {
  kind: (typeof NOISE_KINDS)[number];
  /** Gaussian: σ. Poisson-Gaussian: the shot noise's σ at white. Speckle: σ at white. Film: σ at mid-grey. */
  sigma: number;
  /** Poisson-Gaussian: the σ of its Gaussian part. */
  read: number;
  /** Salt and pepper: the percentage of pixels that are hit. */
  density: number;
  /** Camera: the sensitivity. */
  iso: number;
  /** Film: the diameter of its grain, in pixels. */
  grain: number;
  /** σ for each cell, row by row. */
  painted: number[];
  /** Round and clip to 8 bits. */
  clip: boolean;
  /** The quality of JPEG compression afterwards, or 0 for none. */
  jpeg: number;
  seed: number;
}

export const DEFAULT_NOISE: NoiseSpec = {
  kind: 'gaussian',
  sigma: 25,
  read: 5,
  density: 5,
  iso: 12_800,
  grain: 2,
  painted: Array.from({ length: PAINT_SIDE ** 2 }, (_, i) =>
    i % PAINT_SIDE < PAINT_SIDE / 2 ? 10 : 50,
  ),
  clip: false,
  jpeg: 0,
  seed: 0,
};

/** Gaussian at each pixel, with a σ that doesn't depend on the picture. */
export const isGaussian = ({ kind }: NoiseSpec): boolean =>
  !['poisson', 'speckle', 'impulse', 'camera', 'film'].includes(kind);
