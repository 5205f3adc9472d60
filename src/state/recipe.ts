/** How photos are denoised and saved. The photo screen and the batch share it. */
import { create } from 'zustand';
import { DEFAULT_MODEL, findModel, STAGES, takesLevel, takesSigma } from '../denoise/catalogue.ts';
import { LEVEL } from '../denoise/profile.ts';
import type { Recipe } from '../denoise/recipe.ts';
import { FULL, type Amounts } from '../denoise/strength.ts';
import type { OutputFormat } from '../image/formats.ts';
import { usePreferences, type Preferences } from './preferences.ts';
import { useWorker } from './worker.ts';

export interface Choices {
  model: string;
  level: number;
  /** Takes the place of what is measured, and of `level`. */
  sigma: number | undefined;
  stages: number;
  amounts: Amounts;
  /** Absent means the input's. */
  format: OutputFormat | undefined;
  quality: number | undefined;
}

export const useRecipe = create<Choices>(() => ({
  model: DEFAULT_MODEL,
  level: LEVEL.auto,
  sigma: undefined,
  stages: STAGES,
  amounts: FULL,
  format: undefined,
  quality: undefined,
}));

export function recipeOf(choices: Choices, { removeLocation }: Preferences): Recipe {
  const { model, level, sigma, stages, amounts, format, quality } = choices;
  return {
    settings: { model, level, sigma, stages },
    amounts,
    options: { format, quality, removeLocation },
  };
}

export const currentRecipe = (): Recipe =>
  recipeOf(useRecipe.getState(), usePreferences.getState());

/** Drops what the model can't be told. */
export function chooseModel(id: string): void {
  const model = findModel(useWorker.getState().models, id);
  useRecipe.setState({
    model: id,
    ...(!takesSigma(model) && { sigma: undefined }),
    ...(!takesLevel(model) && { level: LEVEL.auto }),
  });
}

export const chooseLevel = (level: number): void => useRecipe.setState({ level, sigma: undefined });
export const chooseSigma = (sigma: number): void =>
  useRecipe.setState({ level: LEVEL.auto, sigma });

useWorker.subscribe(({ models }) => {
  const removed = models.length > 0 && !models.some(({ id }) => id === useRecipe.getState().model);
  if (removed) chooseModel(DEFAULT_MODEL);
});
