/** From what a user asks for to all that denoising and saving need: the model, defaults and checks. */
import { DegrainError } from '../errors.ts';
import { OUTPUT_FORMATS, type SaveOptions } from '../image/formats.ts';
import type { Rect } from '../image/raster.ts';
import { MAX_SIGMA } from '../noise/spec.ts';
import {
  DEFAULT_MODEL,
  findModel,
  STAGES,
  takesLevel,
  takesSigma,
  takesStages,
  type Model,
} from './catalogue.ts';
import type { Settings } from './denoise.ts';
import { LEVEL } from './profile.ts';
import { AMOUNTS, amountsFrom, type Amounts } from './strength.ts';

export interface Recipe {
  settings: Settings & { sigma?: number | undefined };
  amounts: Amounts;
  options: SaveOptions;
}

/** The command line's settings, under the same names. */
export interface Wishes extends SaveOptions {
  model?: string | undefined;
  level?: number | undefined;
  noisePatch?: Rect | undefined;
  sigma?: number | 'auto' | undefined;
  stages?: number | undefined;
  strength?: number | undefined;
  luminance?: number | undefined;
  colour?: number | undefined;
  shadows?: number | undefined;
  highlights?: number | undefined;
  detail?: number | undefined;
}

/** The default when σ or a stage count is given, which the usual default can't take. */
const ADJUSTABLE_MODEL = 'deamnet-photo';

type Range = [name: keyof Wishes, low: number, high: number, whole?: boolean];
const RANGES: Range[] = [
  ['level', LEVEL.least, LEVEL.most],
  ['sigma', 0, MAX_SIGMA],
  ['stages', 1, STAGES, true],
  ...AMOUNTS.map((name): Range => [name, 0, 100]),
  ['quality', 1, 100, true],
];

function refuse(message: string): never {
  throw new DegrainError('settings', message);
}

export function checkRange(
  name: string,
  value: unknown,
  low: number,
  high: number,
  whole = false,
): void {
  const fits = typeof value === 'number' && value >= low && value <= high;
  if (!fits || (whole && !Number.isInteger(value)))
    refuse(`${name} must be a ${whole ? 'whole ' : ''}number from ${low} to ${high}.`);
}

/** `spell` gives a setting's name as this user would write it. */
export function recipeFor(
  wishes: Wishes,
  models: Model[],
  spell: (name: keyof Wishes) => string = String,
): Recipe & { notices: string[] } {
  const given = { ...wishes, sigma: wishes.sigma === 'auto' ? undefined : wishes.sigma };
  for (const [name, ...range] of RANGES)
    if (given[name] !== undefined) checkRange(spell(name), given[name], ...range);
  const { sigma, stages, level = LEVEL.auto, noisePatch: patch, format, quality } = given;
  if (format !== undefined && !OUTPUT_FORMATS.includes(format))
    refuse(`${spell('format')} must be one of ${OUTPUT_FORMATS.join(', ')}.`);
  if (patch && ![patch.x, patch.y, patch.width, patch.height].every(Number.isInteger))
    refuse(`${spell('noisePatch')} must be four whole numbers: x, y, width and height.`);

  const usual = sigma === undefined && stages === undefined ? DEFAULT_MODEL : ADJUSTABLE_MODEL;
  const model = findModel(models, given.model ?? usual);
  if (level !== LEVEL.auto || patch) {
    const both = [spell('level'), spell('noisePatch')];
    if (sigma !== undefined)
      refuse(
        `${spell('sigma')} sets the noise level outright, so leave ${both.join(' and ')} out.`,
      );
    if (!takesLevel(model))
      refuse(`${model.name} finds the noise by itself, and takes no ${both.join(' or ')}.`);
  }
  if (stages !== undefined && stages < STAGES && !takesStages(model))
    refuse(`${model.name} can't stop early. Use ${spell('stages')} with deamnet or deamnet-photo.`);
  const ignored = sigma !== undefined && !takesSigma(model);

  return {
    settings: { model: model.id, sigma, level, patch, stages },
    amounts: amountsFrom(given),
    options: { format, quality, removeLocation: given.removeLocation },
    notices: ignored
      ? [`${model.name} finds the noise level itself, so ${spell('sigma')} has no effect.`]
      : [],
  };
}
