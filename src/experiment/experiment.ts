/** Everything that decides what the playground computes, and which models suit it. */
import { PUBLISHED } from '../checkpoints/published.ts';
import { findModel, isShipped, STAGES, takesStages, type Model } from '../denoise/catalogue.ts';
import { isGaussian, type NoiseSpec } from '../noise/spec.ts';

/** Two models stand side by side, each of any kind. A slot has the name of the kind that Auto puts there. */
export type Slot = Model['family'];
export const SLOTS: Slot[] = ['deamnet', 'vdn'];
export const AUTO = 'auto';

export interface Experiment extends NoiseSpec {
  grey: boolean;
  /** A model's id, or `AUTO`. */
  deamnet: string;
  vdn: string;
  stages: number;
}

export function noiseOf(experiment: Experiment): NoiseSpec {
  const { kind, sigma, read, density, iso, grain, painted, clip, jpeg, seed } = experiment;
  return { kind, sigma, read, density, iso, grain, painted, clip, jpeg, seed };
}

export const missingFrom = (experiment: Experiment, models: Model[]): Slot[] =>
  SLOTS.filter((slot) => ![AUTO, ...models.map(({ id }) => id)].includes(experiment[slot]));

/** The chosen model, or under Auto the shipped one that was trained on the most similar noise. */
export function modelFor(
  slot: Slot,
  experiment: Experiment,
  models: Model[],
  realNoise = false,
): Model {
  if (experiment[slot] !== AUTO) return findModel(models, experiment[slot]);
  const { jpeg, kind } = experiment;
  const noise =
    realNoise || jpeg || ['poisson', 'camera', 'film'].includes(kind) ? 'photo' : 'gaussian';
  return models.find((model) => model.family === slot && model.noise === noise)!;
}

/** For a view that only one kind of network has: the first such model of the two, or else Auto's. */
export const modelOfKind = (family: Slot, experiment: Experiment, models: Model[]): Model =>
  SLOTS.map((slot) => modelFor(slot, experiment, models)).find(
    (model) => model.family === family,
  ) ?? modelFor(family, { ...experiment, [family]: AUTO }, models);

/** What stands beside every figure that a model made. */
export const labelOf = (model: Model, { stages }: Experiment): string =>
  takesStages(model) && stages < STAGES
    ? `${model.name}, ${stages} of ${STAGES} stages`
    : model.name;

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
    if (spec.kind === 'camera' || spec.kind === 'film')
      return outside('noise in which neighbours are alike');
    return isGaussian(spec) ? undefined : outside('noise that depends on brightness');
  }
  if (spec.jpeg && spec.jpeg < 65) return outside('JPEGs of quality below 65');
  if (!isShipped(model)) return outside('synthetic noise');
  return spec.clip || spec.jpeg ? undefined : outside('unclipped noise');
}
