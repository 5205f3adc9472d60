/** The photo that is open: its pixels, its result and its reference. */
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import { MAP_CELL } from '../denoise/estimate.ts';
import { Latest } from '../denoise/queue.ts';
import type { Progress } from '../denoise/schedule.ts';
import { applyStrength, type Amounts } from '../denoise/strength.ts';
import { naming, Refusal } from '../errors.ts';
import type { SaveOptions } from '../image/formats.ts';
import type { Facts, Picture } from '../image/picture.ts';
import { copyOf, type Point, type Raster } from '../image/raster.ts';
import { checkSameSize, compare, type Scores } from '../metrics/metrics.ts';
import { withCameraNoise } from '../noise/grain.ts';
import { sigmaScale, type Scale } from '../view/scales.ts';
import { LARGE_BYTES } from './files.ts';
import type { Opened } from './files.worker.ts';
import type { Workshop } from './workshop.ts';

interface Open {
  picture: Opened;
  denoiser: Denoiser;
  /** Set once it is whole. */
  result?: Raster | undefined;
  reference?: { raster: Raster; noisy?: Scores } | undefined;
  focus?: Point;
}

export async function saveResult(
  workshop: Workshop,
  picture: Picture,
  result: Raster,
  amounts: Amounts,
  options: SaveOptions,
): Promise<Blob> {
  if (result.data.byteLength > LARGE_BYTES) await workshop.engine.rest();
  const pixels = (): Raster => {
    const mixed = applyStrength(picture.raster, result, amounts);
    return mixed === result ? copyOf(result) : mixed;
  };
  return workshop.files.write(picture, pixels, options);
}

export class PhotoDesk {
  readonly #opening = new Latest();
  readonly #denoising = new Latest();
  readonly #mapping = new Latest();
  #open!: Open;

  constructor(private readonly workshop: Workshop) {}

  /** A sample is clean: it gets simulated noise, and serves as its own reference. */
  async open(file: File, isSample: boolean): Promise<Facts> {
    const { files, layers, runner, models } = this.workshop;
    const signal = this.#opening.next();
    const picture = await files.read(file);
    signal.throwIfAborted();
    this.cancel();
    this.#mapping.next();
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
    return this.#open.denoiser.cost(settings) / this.workshop.engine.macPerSecond;
  }

  level({ model, patch }: Settings): Promise<number> {
    return this.#open.denoiser.estimator(model, patch).level();
  }

  /** Stops the work, and forgets any result. */
  cancel(): void {
    this.#denoising.next();
    if (!this.#open) return;
    this.#open.result = undefined;
    this.workshop.layers.set('result', this.#open.picture);
  }

  /** Returns the seconds that it took. */
  async denoise(settings: Settings, onProgress: (progress: Progress) => void): Promise<number> {
    const start = performance.now();
    this.cancel();
    const signal = this.#denoising.next();
    const open = this.#open;
    const { raster: original, table } = open.picture;
    const raster = copyOf(original);
    this.workshop.layers.set('result', { raster, original, table });
    await open.denoiser.denoise(settings, { signal, onProgress, focus: () => open.focus }, raster);
    signal.throwIfAborted();
    open.result = raster;
    return (performance.now() - start) / 1000;
  }

  async mapNoise({ model, patch }: Settings): Promise<Scale> {
    const signal = this.#mapping.next();
    const raster = await this.#open.denoiser.estimator(model, patch).map(signal);
    signal.throwIfAborted();
    const high = raster.data.toSorted()[Math.floor(raster.data.length * 0.99)]! * 255;
    const scale = sigmaScale(Math.max(4, Math.ceil(high / 4) * 4));
    this.workshop.layers.set('noise map', { raster, scale, cell: MAP_CELL });
    return scale;
  }

  async setReference(file: File): Promise<void> {
    const open = this.#open;
    const { raster } = await this.workshop.files.read(file);
    await naming(file.name, () => checkSameSize(raster, open.picture.raster));
    open.reference = { raster };
  }

  scores(amounts: Amounts): { noisy: Scores; denoised?: Scores | undefined } | undefined {
    const { reference, result, picture } = this.#open;
    if (!reference) return undefined;
    return {
      noisy: (reference.noisy ??= compare(reference.raster, picture.raster)),
      denoised: result && compare(reference.raster, applyStrength(picture.raster, result, amounts)),
    };
  }

  save(amounts: Amounts, options: SaveOptions): Promise<Blob> {
    const { picture, result } = this.#open;
    if (!result) throw new Refusal('The result is not ready yet.');
    return saveResult(this.workshop, picture, result, amounts, options);
  }
}
