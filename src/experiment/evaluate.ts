/** Measures a model on a set of pictures by the papers' protocol. The page and the CLI share it. */
import { findModel, type Model } from '../denoise/catalogue.ts';
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import type { Services } from '../denoise/file.ts';
import { LEVEL } from '../denoise/profile.ts';
import { DegrainError, explained, naming } from '../errors.ts';
import { looksLikePicture, splitName } from '../image/formats.ts';
import { clamp, toFloat, toGrey, type Raster } from '../image/raster.ts';
import { compare, type Scores } from '../metrics/metrics.ts';
import { addNoise, type Noisy } from '../noise/noise.ts';
import { isGaussian, type NoiseSpec } from '../noise/spec.ts';

export interface Trial extends Omit<Settings, 'sigma'> {
  noise?: NoiseSpec | undefined;
  grey?: boolean | undefined;
  /** A level to tell the model, in place of the protocol's. */
  sigma?: number | undefined;
}

export interface Row extends Scores {
  name: string;
  noisyPsnr: number;
  noisySsim: number;
}

export interface Failed {
  name: string;
  cause: string;
}

export interface Evaluation extends Omit<Row, 'name'> {
  rows: Row[];
  /** The pictures that could not be measured, which the means leave out. */
  failures: Failed[];
}

export function clipped(raster: Raster): Raster {
  if (!(raster.data instanceof Float32Array)) return raster;
  return { ...raster, data: raster.data.map((value) => clamp(value, 0, raster.white)) };
}

/** A model for Gaussian noise is told the truth. A model for photos has to estimate it. */
export function trueLevel(model: Model, spec: NoiseSpec, { sigma }: Noisy): Settings['sigma'] {
  return model.noise === 'gaussian' && isGaussian(spec) ? sigma : undefined;
}

interface Case {
  name: string;
  /** Absent where a noisy picture has no twin. */
  clean: string | undefined;
  noisy?: string;
}

/** Takes paths within the folder, with forward slashes. */
export function casesOf(paths: string[]): Case[] {
  const pictures = paths.filter(looksLikePicture).toSorted();
  const inside = (folder: string): string[] =>
    pictures.filter((path) => path.toLowerCase().startsWith(`${folder}/`));
  const [noisy, references] = [inside('noisy'), inside('gt')];
  if (noisy.length === 0) {
    if (pictures.length === 0) throw new DegrainError('settings', 'The folder holds no pictures.');
    return pictures.map((path) => ({ name: path, clean: path }));
  }
  return noisy.map((path) => {
    const name = path.slice('noisy/'.length);
    const sameName = references.filter((other) => other.slice('gt/'.length) === name);
    const sameStem = references.filter(
      (other) => splitName(other.slice('gt/'.length))[0] === splitName(name)[0],
    );
    const [clean, another] = sameName.length > 0 ? sameName : sameStem;
    return { name, clean: another ? undefined : clean, noisy: path };
  });
}

interface Prepared {
  clean: Raster;
  noisy: Raster;
  before: Scores;
  truth?: Settings['sigma'];
}

/** A trial needs `noise` unless its cases have noisy pictures. */
export async function evaluate(
  services: Services,
  cases: Case[],
  read: (path: string) => Promise<Raster>,
  trial: Trial,
  onRow?: (row: Row | Failed) => void,
  signal?: AbortSignal,
): Promise<Evaluation> {
  const model = findModel(services.models, trial.model);
  const [rows, failures]: [Row[], Failed[]] = [[], []];

  async function prepare({ name, ...paths }: Case, index: number): Promise<Prepared> {
    if (paths.clean === undefined)
      throw new DegrainError(
        'settings',
        `${paths.noisy} needs exactly one picture of the same name in gt/.`,
      );
    const original = await read(paths.clean);
    if (paths.noisy) {
      const noisy = await read(paths.noisy);
      return { clean: original, noisy, before: await naming(name, () => compare(original, noisy)) };
    }
    const clean = trial.grey ? toGrey(toFloat(original)) : toFloat(original);
    const spec = { ...trial.noise!, seed: trial.noise!.seed + index };
    const made = await addNoise(clean, spec, services.files.compress);
    const adjusted = trial.patch || (trial.level ?? LEVEL.auto) !== LEVEL.auto;
    const truth = adjusted ? undefined : trueLevel(model, spec, made);
    return { clean, noisy: made.noisy, before: compare(clean, made.noisy), truth };
  }

  for (const [index, one] of cases.entries()) {
    signal?.throwIfAborted();
    const { name } = one;
    const prepared = await prepare(one, index).catch((error: unknown) => {
      const { code, message: cause } = explained(error);
      // That is no fault of the file's.
      if (code === 'download') throw error;
      failures.push({ name, cause });
      onRow?.({ name, cause });
    });
    if (!prepared) continue;
    const { clean, noisy, before, truth } = prepared;
    const sigma = trial.sigma ?? truth;
    const result = await new Denoiser(services.runner, services.models, noisy).denoise(
      { ...trial, sigma },
      { signal },
    );
    const row = {
      name,
      noisyPsnr: before.psnr,
      noisySsim: before.ssim,
      ...compare(clean, clipped(result)),
    };
    rows.push(row);
    onRow?.(row);
  }
  const mean = (key: keyof Omit<Row, 'name'>): number => {
    const values = rows.map((row) => row[key]).filter((value) => !Number.isNaN(value));
    return values.reduce((sum, value) => sum + value, 0) / values.length;
  };
  return {
    psnr: mean('psnr'),
    ssim: mean('ssim'),
    noisyPsnr: mean('noisyPsnr'),
    noisySsim: mean('noisySsim'),
    rows,
    failures,
  };
}
