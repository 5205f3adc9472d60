/** The options that denoising and `eval` share. */
import { Option, type Command } from 'commander';
import { STAGES } from '../denoise/catalogue.ts';
import { LEVEL } from '../denoise/profile.ts';
import { checkRange, recipeFor, type Recipe, type Wishes } from '../denoise/recipe.ts';
import type { Rect } from '../image/raster.ts';
import { BACKENDS, type BackendChoice } from '../node/runtimes.ts';
import { openServices, type NodeServices } from '../node/services.ts';
import { MAX_SIGMA } from '../noise/spec.ts';
import { tell } from './terminal.ts';

/** Whoever uses it checks its range. `Number` alone would take a blank for 0. */
export const number = (text: string): number => (text.trim() ? Number(text) : NaN);

export const within =
  (name: string, low: number, high: number, whole = false) =>
  (text: string): number => {
    checkRange(name, number(text), low, high, whole);
    return number(text);
  };

function parsePatch(text: string): Rect {
  const parts = text.split(',').map(number);
  const [x = NaN, y = NaN, width = NaN, height = NaN] = parts.length === 4 ? parts : [];
  return { x, y, width, height };
}

export interface ModelOptions extends Wishes {
  checkpoint?: string;
  backend: BackendChoice;
}

export const withModelOptions = (command: Command): Command =>
  command
    .option(
      '--model <id>',
      'vdn-photo (Fast, the default), deamnet-photo (Best, and the default with --sigma or --stages), vdn, vdn-best or deamnet',
    )
    .addOption(
      new Option('--checkpoint <file>', 'a .pth of paper-size DeamNet or VDN').conflicts('model'),
    )
    .option(
      `--level <${LEVEL.least}-${LEVEL.most}>`,
      'the noise level, as a percentage of what is measured: more is smoother',
      number,
      LEVEL.auto,
    )
    .option('--noise-patch <x,y,w,h>', 'a plain area in which to measure the noise', parsePatch)
    .option(
      '--sigma <level>',
      `an exact noise level from 0 to ${MAX_SIGMA}, or auto (default)`,
      (text) => (text === 'auto' ? text : number(text)),
    )
    .option('--stages <count>', `DeamNet's stages, 1 to ${STAGES}: fewer are faster`, number)
    .addOption(
      new Option('--backend <name>', 'auto is native where that loads, or else wasm')
        .choices(BACKENDS)
        .default('auto'),
    );

export interface Chosen {
  services: NodeServices;
  recipe: Recipe;
}

const asFlag = (name: string): string => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

export async function choose({ backend, checkpoint, ...wishes }: ModelOptions): Promise<Chosen> {
  const services = await openServices(backend, tell);
  if (checkpoint) wishes.model = await services.addCheckpoint(checkpoint);
  const recipe = recipeFor(wishes, services.models, asFlag);
  for (const notice of recipe.notices) tell(notice);
  return { services, recipe };
}
