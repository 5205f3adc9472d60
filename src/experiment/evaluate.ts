/** Measures a model on a set of pictures by the papers' protocol. The page and the CLI share it. */
import { findModel, type Model } from '../denoise/catalogue.ts';
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import type { Services } from '../denoise/file.ts';
import { LEVEL } from '../denoise/profile.ts';
import { DegrainError, naming } from '../errors.ts';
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

export interface Evaluation extends Omit<Row, 'name'> {
  rows: Row[];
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
  clean: string;
  noisy?: string;
}

/** Takes paths within the folder, with forward slashes. */
export function casesOf(paths: string[]): Case[] {
  const pictures = paths.filter(looksLikePicture).toSorted();
  const inside = (folder: string): string[] =>
    pictures.filter((path) => path.toLowerCase().startsWith(`${folder}/`));
  const [noisy, references] = [inside('noisy'), inside('gt')];
  if (noisy.length === 0 && references.length === 0) {
    if (pictures.length === 0) throw new DegrainError('settings', 'The folder holds no pictures.');
    return pictures.map((path) => ({ name: path, clean: path }));
  }
  if (noisy.length === 0)
    throw new DegrainError('settings', 'The folder has gt/, but no pictures in noisy/.');
  return noisy.map((path) => {
    const name = path.slice('noisy/'.length);
    const sameName = references.filter((other) => other.slice('gt/'.length) === name);
    const sameStem = references.filter(
      (other) => splitName(other.slice('gt/'.length))[0] === splitName(name)[0],
    );
    const [clean, another] = sameName.length > 0 ? sameName : sameStem;
    if (!clean || another)
      throw new DegrainError(
        'settings',
        `${path} needs exactly one picture of the same name in gt/.`,
      );
    return { name, clean, noisy: path };
  });
}

export async function evaluate(
  services: Services,
  cases: Case[],
  read: (path: string) => Promise<Raster>,
  trial: Trial,
  onRow?: (row: Row) => void,
  signal?: AbortSignal,
): Promise<Evaluation> {
  const model = findModel(services.models, trial.model);
  const rows: Row[] = [];
  for (const [index, { name, ...paths }] of cases.entries()) {
    let clean = await read(paths.clean);
    let noisy: Raster;
    let sigma: Settings['sigma'] = trial.sigma;
    if (paths.noisy) noisy = await read(paths.noisy);
    else {
      if (!trial.noise)
        throw new DegrainError(
          'settings',
          'These pictures have no noisy/ and gt/ folders, so say what noise to add.',
        );
      const float = (clean = trial.grey ? toGrey(toFloat(clean)) : toFloat(clean));
      const made = await addNoise(
        float,
        { ...trial.noise, seed: trial.noise.seed + index },
        services.files.compress,
      );
      noisy = made.noisy;
      const adjusted = trial.patch || (trial.level ?? LEVEL.auto) !== LEVEL.auto;
      if (!adjusted) sigma ??= trueLevel(model, trial.noise, made);
    }
    const before = await naming(name, () => compare(clean, noisy));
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
  };
}
