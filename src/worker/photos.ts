/** The photos whose pixels are in memory. The page decides which those are. */
import { findModel } from '../denoise/catalogue.ts';
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import { MAP_CELL } from '../denoise/estimate.ts';
import { saveResult } from '../denoise/file.ts';
import type { Recipe } from '../denoise/recipe.ts';
import type { Progress, Watcher } from '../denoise/schedule.ts';
import { applyStrength } from '../denoise/strength.ts';
import type { Facts, Picture } from '../image/picture.ts';
import { around, copyOf, type Point, type Raster } from '../image/raster.ts';
import { developed } from '../image/raw/develop.ts';
import { checkSameSize, compare, type Scores } from '../metrics/metrics.ts';
import { withCameraNoise } from '../noise/grain.ts';
import type { Layer } from '../view/render.ts';
import { sigmaScale, type Scale } from '../view/scales.ts';
import { toBitmap, type WorkerServices } from './services.ts';

interface Result {
  raster: Raster;
  /** As JSON. */
  settings: string;
  seconds: number;
}

interface Held {
  picture: Picture;
  denoiser: Denoiser;
  /** The last that was finished. */
  result?: Result;
  /** While two models are compared: what shows of the other, and each one's last result. */
  rival?: { raster: Raster; results: Map<string, Result> } | undefined;
  /** The one that is being made, tile by tile. */
  draft?: Raster | undefined;
  map?: Layer;
  reference?: { raster: Raster; noisy?: Scores } | undefined;
  focus?: Point;
}

export interface Glimpse {
  facts: Facts;
  thumbnail: Blob;
}

export interface PhotoScores {
  noisy: Scores;
  denoised: Scores | undefined;
}

export type PhotoLayer = 'original' | 'result' | 'rival' | 'noise map';

const THUMBNAIL = { width: 128, height: 128 };

async function glimpseOf(picture: Picture): Promise<Glimpse> {
  const { facts, raster } = picture;
  const rect = around(raster, Math.min(raster.width, raster.height));
  const canvas = new OffscreenCanvas(THUMBNAIL.width, THUMBNAIL.height);
  canvas.getContext('2d')!.drawImage(await toBitmap(picture, { ...THUMBNAIL, rect }), 0, 0);
  return { facts, thumbnail: await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.8 }) };
}

/** The page asked for something that has gone since, and will ask anew. */
const outdated = (): never => AbortSignal.abort().throwIfAborted() as never;

/** `show` is given the raster at once. It starts as a copy of `over`, or of the original. */
async function make(
  held: Held,
  settings: Settings,
  watcher: Watcher,
  over: Result | undefined,
  show: (raster: Raster) => void,
): Promise<Result> {
  const [start, key] = [performance.now(), JSON.stringify(settings)];
  const kept = held.rival?.results.get(settings.model);
  if (kept?.settings === key) {
    show(kept.raster);
    return kept;
  }
  const raster = copyOf((over ?? held.picture).raster);
  show(raster);
  await held.denoiser.denoise(settings, watcher, raster);
  const result = { raster, settings: key, seconds: (performance.now() - start) / 1000 };
  held.rival?.results.set(settings.model, result);
  return result;
}

export class Photos {
  readonly #held = new Map<number, Held>();

  constructor(private readonly services: WorkerServices) {}

  #get(id: number): Held {
    return this.#held.get(id) ?? outdated();
  }

  #resultFor({ result }: Held, settings: Settings): Raster {
    return result?.settings === JSON.stringify(settings) ? result.raster : outdated();
  }

  /** Keeps nothing. */
  async glimpse(file: File): Promise<Glimpse> {
    return glimpseOf(await this.services.files.read(file));
  }

  /** A sample is clean: it gets simulated noise, and serves as its own reference. */
  async open(id: number, file: File, isSample: boolean): Promise<Glimpse> {
    const { files, runner, models } = this.services;
    const picture = await files.read(file);
    const reference = isSample ? { raster: picture.raster } : undefined;
    if (isSample) picture.raster = withCameraNoise(picture.raster);
    const glimpse = await glimpseOf(picture);
    const denoiser = new Denoiser(runner, models, picture.raster);
    this.#held.set(id, { picture, reference, denoiser });
    return glimpse;
  }

  release(id: number): void {
    this.#held.delete(id);
  }

  layer(id: number, name: PhotoLayer): Layer | undefined {
    const { picture, draft, result, rival, map } = this.#held.get(id) ?? {};
    const raster =
      name === 'rival' ? rival?.raster : name === 'result' && (draft ?? result?.raster);
    if (!picture || name === 'noise map') return map;
    return raster ? { raster, original: picture.raster, table: picture.table } : picture;
  }

  lookAt(id: number, point: Point): void {
    this.#get(id).focus = point;
  }

  expectedSeconds(id: number, settings: Settings): number {
    const { supervisor, models } = this.services;
    const speed = supervisor.macPerSecond(findModel(models, settings.model));
    return this.#get(id).denoiser.cost(settings) / speed;
  }

  level(id: number, { model, patch }: Settings): Promise<number> {
    return this.#get(id).denoiser.estimator(model, patch).level();
  }

  /** Returns the seconds that it took. The old result stays unless this one is finished. */
  async denoise(
    id: number,
    settings: Settings,
    viewed: boolean,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<number> {
    const held = this.#get(id);
    // Only a photo that someone is looking at has a first look.
    const focus = viewed ? (): Point | undefined => held.focus : undefined;
    try {
      const watcher = { signal, onProgress, focus };
      held.result = await make(
        held,
        settings,
        watcher,
        held.result,
        (draft) => (held.draft = draft),
      );
    } finally {
      held.draft = undefined;
    }
    return held.result.seconds;
  }

  async denoiseRival(
    id: number,
    settings: Settings,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const held = this.#get(id);
    const rival = (held.rival ??= { raster: held.picture.raster, results: new Map() });
    if (held.result) rival.results.set(JSON.parse(held.result.settings).model, held.result);
    const watcher = { signal, onProgress, focus: () => held.focus };
    await make(held, settings, watcher, undefined, (raster) => (rival.raster = raster));
  }

  dropRival(id: number): void {
    delete this.#held.get(id)?.rival;
  }

  async mapNoise(id: number, { model, patch }: Settings, signal: AbortSignal): Promise<Scale> {
    const held = this.#get(id);
    const raster = await held.denoiser.estimator(model, patch).map(signal);
    const high = raster.data.toSorted()[Math.floor(raster.data.length * 0.99)]! * 255;
    const scale = sigmaScale(Math.max(4, Math.ceil(high / 4) * 4));
    held.map = { raster, scale, cell: MAP_CELL };
    return scale;
  }

  async setReference(id: number, file: File | undefined): Promise<void> {
    const held = this.#get(id);
    const raster = file && developed((await this.services.files.read(file)).raster);
    if (raster) checkSameSize(raster, held.picture.raster);
    held.reference = raster && { raster };
  }

  /** The result is scored only if a recipe is given. */
  scores(id: number, recipe?: Recipe): PhotoScores {
    const held = this.#get(id);
    const [reference, original] = [held.reference ?? outdated(), held.picture.raster];
    const mixed =
      recipe && applyStrength(original, this.#resultFor(held, recipe.settings), recipe.amounts);
    return {
      noisy: (reference.noisy ??= compare(reference.raster, developed(original))),
      denoised: mixed && compare(reference.raster, developed(mixed)),
    };
  }

  async save(id: number, recipe: Recipe, signal: AbortSignal): Promise<Blob> {
    const held = this.#get(id);
    const result = this.#resultFor(held, recipe.settings);
    return (await saveResult(this.services.files, held.picture, result, recipe, signal)).bytes;
  }
}
