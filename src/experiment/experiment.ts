/** Everything that decides what the playground computes, and which models suit it. */
import { PUBLISHED } from '../checkpoints/published.ts';
import { isShipped, type Model } from '../denoise/catalogue.ts';
import { isGaussian, type NoiseSpec } from '../noise/spec.ts';

export type Family = Model['family'];
export const FAMILIES: Family[] = ['deamnet', 'vdn'];
export const FAMILY_NAMES: Record<Family, string> = { deamnet: 'DeamNet', vdn: 'VDN' };

export interface Experiment extends NoiseSpec {
  grey: boolean;
  /** A model's id, or "auto". */
  deamnet: string;
  vdn: string;
  stages: number;
}

export function noiseOf({
  kind,
  sigma,
  read,
  density,
  painted,
  clip,
  jpeg,
  seed,
}: Experiment): NoiseSpec {
  return { kind, sigma, read, density, painted, clip, jpeg, seed };
}

/** The chosen model, or the shipped one that was trained on the most similar noise. */
export function modelFor(
  family: Family,
  experiment: Experiment,
  models: Model[],
  realNoise = false,
): Model {
  const kin = models.filter((model) => model.family === family);
  const noise =
    realNoise || experiment.jpeg || experiment.kind === 'poisson' ? 'photo' : 'gaussian';
  return (
    kin.find(({ id }) => id === experiment[family]) ?? kin.find((model) => model.noise === noise)!
  );
}

/** Why a model may do badly on this noise, if there is a reason. */
export function caveat(model: Model, spec: NoiseSpec): string | undefined {
  const outside = (what: string): string => `${model.name} was not trained on ${what}.`;
  const only = PUBLISHED.find(({ blob }) => blob === model.id)?.sigma;
  if (!model.noise) return `What ${model.name} was trained on is not known.`;
  if (only !== undefined && (spec.kind !== 'gaussian' || spec.sigma !== only)) {
    return outside(`anything but uniform Gaussian noise of σ ${only}`);
  }
  if (spec.kind === 'impulse') return outside('salt and pepper noise');
  if (spec.kind === 'speckle') return outside('speckle');
  if (model.noise === 'gaussian') {
    if (spec.jpeg) return outside('compressed noise');
    return isGaussian(spec) ? undefined : outside('noise that depends on brightness');
  }
  if (spec.jpeg && spec.jpeg < 65) return outside('JPEGs of quality below 65');
  if (!isShipped(model)) return outside('synthetic noise');
  return spec.clip || spec.jpeg ? undefined : outside('unclipped noise');
}
