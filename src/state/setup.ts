/** The playground's settings, and their form in a URL. */
import { STAGES } from '../denoise/catalogue.ts';
import { AUTO, type Experiment } from '../experiment/experiment.ts';
import {
  DEFAULT_NOISE,
  ISO,
  MAX_GRAIN,
  MAX_SIGMA,
  NOISE_KINDS,
  PAINT_SIDE,
} from '../noise/spec.ts';
import { SAMPLE_IDS, type Sample } from './samples.ts';

export const VIEWS = [
  'pictures',
  'removed',
  'error',
  'ssim',
  'sigma',
  'stages',
  'sweep',
  'folder',
] as const;
export const PICTURES = ['clean', 'noisy', 'deamnet', 'vdn'] as const;

export interface Setup extends Experiment {
  sample: Sample;
  view: (typeof VIEWS)[number];
  split: boolean;
  left: (typeof PICTURES)[number];
  right: (typeof PICTURES)[number];
}

export const DEFAULT_SETUP: Setup = {
  ...DEFAULT_NOISE,
  sample: 'chelsea',
  grey: false,
  deamnet: AUTO,
  vdn: AUTO,
  stages: STAGES,
  view: 'pictures',
  split: false,
  left: 'noisy',
  right: 'deamnet',
};

/** One network, trained on Gaussian noise and on cameras' noise, meets a camera's. */
export const LESSON: Partial<Setup> = {
  kind: 'camera',
  iso: 12_800,
  clip: true,
  jpeg: 0,
  deamnet: 'vdn',
  vdn: 'vdn-photo',
  view: 'pictures',
  split: false,
};

type Parser<T> = (text: string) => T | undefined;

const oneOf =
  <T extends string>(choices: readonly T[]): Parser<T> =>
  (text) =>
    choices.find((choice) => choice === text);
const within =
  (low: number, high: number, pattern = /^\d+$/): Parser<number> =>
  (text) =>
    pattern.test(text) && Number(text) >= low && Number(text) <= high ? Number(text) : undefined;
const DECIMAL = /^\d+(\.\d+)?$/;
const flag: Parser<boolean> = (text) =>
  text === 'true' ? true : text === 'false' ? false : undefined;
const modelId: Parser<string> = (text) => /^[a-z0-9-]{1,40}$/.exec(text)?.[0];

export const RANGES = { sigma: MAX_SIGMA, read: 25, density: 30, grain: MAX_GRAIN, seed: 2 ** 31 };

const PARSERS: { [Key in keyof Setup]: Parser<Setup[Key]> } = {
  sample: oneOf(SAMPLE_IDS),
  kind: oneOf(NOISE_KINDS),
  sigma: within(0, RANGES.sigma, DECIMAL),
  read: within(0, RANGES.read, DECIMAL),
  density: within(0, RANGES.density, DECIMAL),
  iso: within(ISO.least, ISO.most),
  grain: within(1, RANGES.grain),
  painted: (text) => {
    const cells = text.split('.').map(within(0, MAX_SIGMA));
    return cells.length === PAINT_SIDE ** 2 && cells.every((cell) => cell !== undefined)
      ? cells
      : undefined;
  },
  clip: flag,
  jpeg: within(0, 100),
  seed: within(0, RANGES.seed),
  grey: flag,
  deamnet: modelId,
  vdn: modelId,
  stages: within(1, STAGES),
  view: oneOf(VIEWS),
  split: flag,
  left: oneOf(PICTURES),
  right: oneOf(PICTURES),
};
const KEYS = Object.keys(PARSERS) as (keyof Setup)[];

/** A value that is missing or bad takes its default. */
export function fromQuery(query: string): Setup {
  const values = new URLSearchParams(query);
  return Object.fromEntries(
    KEYS.map((key) => [key, PARSERS[key](values.get(key) ?? '') ?? DEFAULT_SETUP[key]]),
  ) as unknown as Setup;
}

/** Defaults are written too, so that a link keeps its meaning if they change. */
export function toQuery(setup: Setup): string {
  const keys = KEYS.filter((key) => key !== 'painted' || setup.kind === 'painted');
  return String(
    new URLSearchParams(
      keys.map((key) => [key, key === 'painted' ? setup.painted.join('.') : String(setup[key])]),
    ),
  );
}
