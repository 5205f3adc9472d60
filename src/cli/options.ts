/** The options that denoising and `eval` share. */
import { fileURLToPath } from 'node:url';
import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  ADJUSTABLE_MODEL,
  DEFAULT_MODEL,
  findModel,
  STAGES,
  takesLevel,
  takesSigma,
  takesStages,
} from '../denoise/catalogue.ts';
import type { Settings } from '../denoise/denoise.ts';
import { LEVEL } from '../denoise/profile.ts';
import { Refusal } from '../errors.ts';
import type { Rect } from '../image/raster.ts';
import { MAX_SIGMA } from '../noise/spec.ts';
import { openLab, type BackendChoice, type NodeLab } from './platform.ts';

/** The built app. This file is bundled into `lib/`, beside it. */
export const APP = fileURLToPath(new URL(/* @vite-ignore */ '../dist/', import.meta.url));

export function within(low: number, high: number, integer = false): (text: string) => number {
  return (text) => {
    const value = text.trim() ? Number(text) : NaN;
    if (value >= low && value <= high && (!integer || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(
      `It must be a ${integer ? 'whole ' : ''}number from ${low} to ${high}.`,
    );
  };
}

function parsePatch(text: string): Rect {
  if (!/^\s*\d+(\s*,\s*\d+){3}\s*$/.test(text))
    throw new InvalidArgumentError('It must be four whole numbers: left, top, width and height.');
  const [x, y, width, height] = text.split(',').map(Number) as [number, number, number, number];
  return { x, y, width, height };
}

export interface ModelOptions {
  model?: string;
  checkpoint?: string;
  sigma?: number | 'auto';
  level: number;
  noisePatch?: Rect;
  stages?: number;
  backend: BackendChoice;
}

export const withModelOptions = (command: Command): Command =>
  command
    .option(
      '--model <id>',
      `vdn-photo (default), deamnet-photo (default with --sigma or --stages), vdn or deamnet`,
    )
    .addOption(
      new Option('--checkpoint <file>', 'a .pth of paper-size DeamNet or VDN').conflicts('model'),
    )
    .option(
      `--level <${LEVEL.least}-${LEVEL.most}>`,
      'the noise level, as a percentage of what is measured: more is smoother',
      within(LEVEL.least, LEVEL.most),
      LEVEL.auto,
    )
    .option('--noise-patch <x,y,w,h>', 'a plain area in which to measure the noise', parsePatch)
    .option(
      '--sigma <level>',
      `an exact noise level from 0 to ${MAX_SIGMA}, or auto (default)`,
      (text) => (text === 'auto' ? text : within(0, MAX_SIGMA)(text)),
    )
    .option(
      '--stages <count>',
      `DeamNet's stages, 1 to ${STAGES}: fewer are faster`,
      within(1, STAGES, true),
    )
    .addOption(
      new Option('--backend <name>', 'native needs onnxruntime-node')
        .choices(['auto', 'native', 'wasm'])
        .default('auto'),
    );

export interface Chosen {
  lab: NodeLab;
  settings: Settings & { sigma: number | undefined };
}

export async function choose(options: ModelOptions): Promise<Chosen> {
  const lab = await openLab(`${APP}models`, options.backend, options.checkpoint);
  const { stages, level, noisePatch: patch } = options;
  const sigma = options.sigma === 'auto' ? undefined : options.sigma;
  const adjusted = level !== LEVEL.auto || patch !== undefined;
  if (adjusted && sigma !== undefined)
    throw new Refusal(
      '--sigma sets the noise level outright, so leave --level and --noise-patch out.',
    );
  const usual = sigma === undefined && stages === undefined ? DEFAULT_MODEL : ADJUSTABLE_MODEL;
  const model = findModel(lab.models, lab.added ?? options.model ?? usual);
  if (sigma !== undefined && !takesSigma(model))
    console.error(`${model.name} finds the noise level itself, so --sigma has no effect.`);
  if (adjusted && !takesLevel(model))
    throw new Refusal(
      `${model.name} finds the noise by itself, and takes no --level or --noise-patch.`,
    );
  if (stages !== undefined && stages < STAGES && !takesStages(model)) {
    throw new Refusal(
      `${model.name} can't stop early. Use --stages with deamnet or deamnet-photo.`,
    );
  }
  return { lab, settings: { model: model.id, sigma, level, patch, stages } };
}
