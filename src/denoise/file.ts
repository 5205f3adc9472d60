/** From a file to the saved file. The page takes the same steps, with time in between. */
import { planSave, type OutputFormat, type SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import type { Raster } from '../image/raster.ts';
import type { Compress } from '../noise/noise.ts';
import type { Model } from './catalogue.ts';
import { Denoiser, type Settings } from './denoise.ts';
import type { Recipe } from './recipe.ts';
import type { TileRunner } from './runner.ts';
import type { Watcher } from './schedule.ts';
import { applyStrength } from './strength.ts';

/** The codecs, wherever they run. `Data` is how the platform holds a file's bytes. */
export interface Files<Data> {
  read(file: Data): Promise<Picture>;
  /** Saves what `finish` makes of the raster. It is called late, so that its result is short-lived. */
  write(
    picture: Picture,
    options: SaveOptions,
    finish?: (raster: Raster) => Raster,
    signal?: AbortSignal,
  ): Promise<Data>;
  compress: Compress;
}

/** WASM memory never shrinks, so codecs that have held such a picture are replaced. */
export const isLarge = ({ data }: Raster): boolean => data.byteLength > 120e6;

/** What a platform supplies to the core. */
export interface Services<Data = unknown> {
  runner: TileRunner;
  models: Model[];
  files: Files<Data>;
}

export interface Saved<Data> {
  bytes: Data;
  format: OutputFormat;
  /** What was converted or could not be kept, in sentences for the user. */
  notices: string[];
  hasLocation: boolean;
}

export async function saveResult<Data>(
  files: Files<Data>,
  picture: Picture,
  result: Raster,
  { amounts, options }: Omit<Recipe, 'settings'>,
  signal?: AbortSignal,
): Promise<Saved<Data>> {
  const { facts, raster: original } = picture;
  const { format, losses } = planSave(facts, options);
  const mix = (raster: Raster): Raster => applyStrength(original, raster, amounts);
  return {
    bytes: await files.write({ ...picture, raster: result }, options, mix, signal),
    format,
    notices: [...facts.notices, ...losses],
    hasLocation: facts.hasLocation && !options.removeLocation,
  };
}

/** Loads a model, and compiles its shaders, ahead of the first photo. */
export async function warm(
  { runner, models }: Services,
  { model, stages }: Settings,
): Promise<void> {
  // Uneven sides, because the runtime has other Conv shaders for them than for the 32² check.
  const [width, height] = [104, 72];
  // A speck of red, as a grey picture may have other weights.
  const data = new Uint8Array(3 * width * height).fill(1, 0, 1);
  await new Denoiser(runner, models, { width, height, bands: 3, white: 255, data }).denoise({
    model,
    stages,
  });
}

export async function denoiseFile<Data>(
  { runner, models, files }: Services<Data>,
  file: Data,
  recipe: Recipe,
  { onOpen, ...watcher }: Watcher & { onOpen?: (picture: Picture) => unknown } = {},
): Promise<Saved<Data>> {
  watcher.signal?.throwIfAborted();
  const picture = await files.read(file);
  await onOpen?.(picture);
  const result = await new Denoiser(runner, models, picture.raster).denoise(
    recipe.settings,
    watcher,
  );
  return saveResult(files, picture, result, recipe);
}
