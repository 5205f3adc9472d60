/** The photo that is open: its pixels, its result and its reference. */
import { findModel } from '../denoise/catalogue.ts';
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import { MAP_CELL } from '../denoise/estimate.ts';
import { saveResult } from '../denoise/file.ts';
import type { Recipe } from '../denoise/recipe.ts';
import type { Progress } from '../denoise/schedule.ts';
import { applyStrength, type Amounts } from '../denoise/strength.ts';
import type { Facts, Picture } from '../image/picture.ts';
import { copyOf, type Point, type Raster } from '../image/raster.ts';
import { checkSameSize, compare, type Scores } from '../metrics/metrics.ts';
import { withCameraNoise } from '../noise/grain.ts';
import { sigmaScale, type Scale } from '../view/scales.ts';
import type { WorkerServices } from './services.ts';

interface Open {
  picture: Picture;
  denoiser: Denoiser;
  /** Of the last job. The page knows whether it is whole. */
  result?: Raster;
  reference?: { raster: Raster; noisy?: Scores } | undefined;
  focus?: Point;
}

export interface PhotoScores {
  noisy: Scores;
  denoised?: Scores | undefined;
}

export class OpenPhoto {
  #open!: Open;

  constructor(private readonly services: WorkerServices) {}

  /** A sample is clean: it gets simulated noise, and serves as its own reference. */
  async open(file: File, isSample: boolean, signal: AbortSignal): Promise<Facts> {
    const { files, layers, runner, models } = this.services;
    const picture = await files.read(file);
    signal.throwIfAborted();
    const reference = isSample ? { raster: picture.raster } : undefined;
    if (isSample) picture.raster = withCameraNoise(picture.raster);
    this.#open = { picture, reference, denoiser: new Denoiser(runner, models, picture.raster) };
    layers.set('original', picture).set('result', picture).delete('noise map');
    return picture.facts;
  }

  lookAt(point: Point): void {
    if (this.#open) this.#open.focus = point;
  }

  expectedSeconds(settings: Settings): number {
    const { supervisor, models } = this.services;
    const speed = supervisor.macPerSecond(findModel(models, settings.model));
    return this.#open.denoiser.cost(settings) / speed;
  }

  level({ model, patch }: Settings): Promise<number> {
    return this.#open.denoiser.estimator(model, patch).level();
  }

  /** Returns the seconds that it took. */
  async denoise(
    settings: Settings,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<number> {
    const start = performance.now();
    const open = this.#open;
    const { raster: original, table } = open.picture;
    const raster = (open.result = copyOf(original));
    this.services.layers.set('result', { raster, original, table });
    await open.denoiser.denoise(settings, { signal, onProgress, focus: () => open.focus }, raster);
    return (performance.now() - start) / 1000;
  }

  async mapNoise({ model, patch }: Settings, signal: AbortSignal): Promise<Scale> {
    const raster = await this.#open.denoiser.estimator(model, patch).map(signal);
    const high = raster.data.toSorted()[Math.floor(raster.data.length * 0.99)]! * 255;
    const scale = sigmaScale(Math.max(4, Math.ceil(high / 4) * 4));
    this.services.layers.set('noise map', { raster, scale, cell: MAP_CELL });
    return scale;
  }

  async setReference(file: File): Promise<void> {
    const open = this.#open;
    const { raster } = await this.services.files.read(file);
    checkSameSize(raster, open.picture.raster);
    open.reference = { raster };
  }

  /** The result is scored only if `amounts` are given. */
  scores(amounts?: Amounts): PhotoScores | undefined {
    const { reference, result, picture } = this.#open;
    if (!reference) return undefined;
    const mixed = amounts && result && applyStrength(picture.raster, result, amounts);
    return {
      noisy: (reference.noisy ??= compare(reference.raster, picture.raster)),
      denoised: mixed && compare(reference.raster, mixed),
    };
  }

  async save(recipe: Recipe): Promise<Blob> {
    const { picture, result } = this.#open;
    return (await saveResult(this.services.files, picture, result!, recipe)).bytes;
  }
}
