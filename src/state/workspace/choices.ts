/** What the user has chosen for one photo, and the recipe that it comes to. */
import {
  DEFAULT_MODEL,
  STAGES,
  takesLevel,
  takesSigma,
  takesStages,
  type Model,
} from '../../denoise/catalogue.ts';
import { LEVEL } from '../../denoise/profile.ts';
import type { Stroke } from '../../denoise/brush.ts';
import type { Recipe } from '../../denoise/recipe.ts';
import { amountsFrom, FULL } from '../../denoise/strength.ts';
import { formatsFor, planSave, type OutputFormat } from '../../image/formats.ts';
import type { Facts } from '../../image/picture.ts';
import type { Rect } from '../../image/raster.ts';

/** The part of the choices that a preset holds. */
export type Look = typeof FULL & {
  model: string;
  level: number;
  /** Takes the place of what is measured, and of `level`. */
  sigma: number | undefined;
  stages: number;
};

export interface Choices extends Look {
  /** Where the user picked the noise. */
  patch: Rect | undefined;
  strokes: Stroke[];
  /** Absent means the input's. */
  format: OutputFormat | undefined;
  /** A number means something else in each format, so it holds for one alone. */
  quality: { format: OutputFormat; value: number } | undefined;
  removeLocation: boolean;
}

export const NATURAL: Look = {
  model: DEFAULT_MODEL,
  level: LEVEL.auto,
  sigma: undefined,
  stages: STAGES,
  ...FULL,
};

export const UNCHANGED: Choices = {
  ...NATURAL,
  patch: undefined,
  strokes: [],
  format: undefined,
  quality: undefined,
  removeLocation: false,
};

export const lookOf = (choices: Look): Look =>
  Object.fromEntries(Object.keys(NATURAL).map((key) => [key, choices[key as keyof Look]])) as Look;

export const sameLook = (a: Look, b: Look): boolean =>
  JSON.stringify(lookOf(a)) === JSON.stringify(lookOf(b));

/** Without what the model can't be told, so that nothing is in force that the controls don't show. */
export function fitted(choices: Choices, models: Model[]): Choices {
  const model = models.find(({ id }) => id === choices.model);
  if (!model)
    return models.length > 0 ? fitted({ ...choices, model: DEFAULT_MODEL }, models) : choices;
  const sigma = takesSigma(model) ? choices.sigma : undefined;
  const measures = takesLevel(model) && sigma === undefined;
  return {
    ...choices,
    sigma,
    level: measures ? choices.level : LEVEL.auto,
    patch: measures ? choices.patch : undefined,
    stages: takesStages(model) ? choices.stages : STAGES,
  };
}

export function settingsOf({ model, level, sigma, stages, patch }: Choices): Recipe['settings'] {
  return { model, level, sigma, stages, patch };
}

export function recipeOf(choices: Choices, facts: Facts): Recipe {
  const { quality, removeLocation, strokes } = choices;
  // DNG, chosen for all photos, holds for the RAW ones.
  const format = formatsFor(facts).find((name) => name === choices.format);
  const holds = quality?.format === planSave(facts, { format }).format;
  return {
    settings: settingsOf(choices),
    amounts: { ...amountsFrom(choices), strokes },
    options: { format, quality: holds ? quality.value : undefined, removeLocation },
  };
}

/** Equal where the network's result is the same, and where the saved file is. */
interface Keys {
  result: string;
  file: string;
}

const keys = new WeakMap<Choices, Keys>();

export function keysOf(choices: Choices): Keys {
  if (!keys.has(choices))
    keys.set(choices, {
      result: JSON.stringify(settingsOf(choices)),
      file: JSON.stringify(choices),
    });
  return keys.get(choices)!;
}
