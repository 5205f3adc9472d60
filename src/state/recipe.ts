/** How photos are denoised and saved. The photo screen and the batch share it. */
import { create } from 'zustand';
import {
  ADJUSTABLE_MODEL,
  DEFAULT_MODEL,
  findModel,
  STAGES,
  takesLevel,
} from '../denoise/catalogue.ts';
import { FULL, type Amounts } from '../denoise/strength.ts';
import type { OutputFormat } from '../image/formats.ts';
import type { Recipe } from '../worker/batch.ts';
import { usePreferences, type Preferences } from './preferences.ts';
import { useStudio } from './studio.ts';

export interface Choices {
  model: string;
  /** Absent means Auto. */
  sigma: number | undefined;
  stages: number;
  amounts: Amounts;
  /** Absent means the input's. */
  format: OutputFormat | undefined;
  quality: number | undefined;
}

export const useRecipe = create<Choices>(() => ({
  model: DEFAULT_MODEL,
  sigma: undefined,
  stages: STAGES,
  amounts: FULL,
  format: undefined,
  quality: undefined,
}));

export function recipeOf(choices: Choices, { removeLocation }: Preferences): Recipe {
  const { model, sigma, stages, amounts, format, quality } = choices;
  return {
    settings: { model, sigma, stages },
    amounts,
    options: { format, quality, removeLocation },
  };
}

export const currentRecipe = (): Recipe =>
  recipeOf(useRecipe.getState(), usePreferences.getState());

export function chooseModel(model: string): void {
  const blind = !takesLevel(findModel(useStudio.getState().models, model));
  useRecipe.setState(blind ? { model, sigma: undefined } : { model });
}

/** A blind model can't be told a level, so choosing one moves to its DeamNet counterpart. */
export function chooseLevel(sigma: number | undefined): void {
  const current = findModel(useStudio.getState().models, useRecipe.getState().model);
  const counterpart = current.noise === 'gaussian' ? 'deamnet' : ADJUSTABLE_MODEL;
  useRecipe.setState({
    sigma,
    model: sigma === undefined || takesLevel(current) ? current.id : counterpart,
  });
}

useStudio.subscribe(({ models }) => {
  const removed = models.length > 0 && !models.some(({ id }) => id === useRecipe.getState().model);
  if (removed) chooseModel(DEFAULT_MODEL);
});
