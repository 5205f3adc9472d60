/** The playground's pictures. Each is computed when a pane asks for it, and kept until its inputs change. */
import { isShipped, takesStages, type Model } from '../denoise/catalogue.ts';
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import { MAP_CELL } from '../denoise/estimate.ts';
import { clipped, trueLevel } from '../experiment/evaluate.ts';
import {
  modelFor,
  modelOfKind,
  noiseOf,
  type Experiment,
  type Slot,
} from '../experiment/experiment.ts';
import { errorMap, gateMap, rangeOf, removedMap, similarityMap } from '../experiment/maps.ts';
import { sweep, SWEEP_SIDE, type Sweep } from '../experiment/sweep.ts';
import {
  around,
  toFloat,
  toGrey,
  toIntegers,
  whole,
  type FloatRaster,
  type Raster,
  type Rect,
  type Size,
} from '../image/raster.ts';
import { developed } from '../image/raw/develop.ts';
import type { Picture } from '../image/picture.ts';
import { barePicture } from '../image/write.ts';
import { compare, type Scores } from '../metrics/metrics.ts';
import { addNoise, type Noisy } from '../noise/noise.ts';
import { render, type Layer } from '../view/render.ts';
import { sigmaScale, type Scale } from '../view/scales.ts';
import { Kept } from './kept.ts';
import type { WorkerServices } from './services.ts';

export type PaneId =
  | 'clean'
  | 'noisy'
  | 'sigma-true'
  | 'sigma-vdn'
  | Slot
  | `${'removed' | 'error' | 'ssim'}-${Slot}`
  | `${'stage' | 'gate'}-${number}`;

export interface PaneFacts {
  scale?: Scale | undefined;
  seconds?: number | undefined;
  scores?: Scores | undefined;
  /** A map's mean, in its scale's unit. */
  mean?: number | undefined;
}

/** Larger pictures are cropped, so that moving a control stays quick. */
const LARGEST_SIDE = 1024;

function coloured(map: Layer, size: Size): Raster {
  const rgb = render(map, { ...size, rect: whole(size) }).filter((_, i) => i % 4 < 3);
  return { ...size, bands: 3, white: 255, data: new Uint8Array(rgb.buffer) };
}

export class Playground {
  /** What each pane shows. */
  readonly layers = new Map<PaneId, Layer>();
  #kept = new Kept();
  #source!: Picture & { raster: FloatRaster; grey?: FloatRaster };

  constructor(private readonly services: WorkerServices) {}

  async open(file: File, signal: AbortSignal): Promise<Size & { cropped: boolean }> {
    const picture = await this.services.files.read(file);
    signal.throwIfAborted();
    const raster = toFloat(developed(picture.raster), around(picture.raster, LARGEST_SIDE));
    this.#source = { ...picture, raster };
    this.#kept = new Kept();
    const { width, height } = raster;
    return {
      width,
      height,
      cropped: width < picture.raster.width || height < picture.raster.height,
    };
  }

  #clean({ grey }: Experiment): FloatRaster {
    const source = this.#source;
    return grey ? (source.grey ??= toGrey(source.raster)) : source.raster;
  }

  #noisy(experiment: Experiment): Promise<Noisy> {
    const spec = noiseOf(experiment);
    return this.#kept.get('noisy', [spec, experiment.grey], () =>
      addNoise(this.#clean(experiment), spec, this.services.files.compress),
    );
  }

  #withModel<T>(
    name: string,
    model: Model,
    experiment: Experiment,
    stages: number | undefined,
    use: (denoiser: Denoiser, settings: Settings) => Promise<T>,
  ): Promise<{ value: T; seconds: number }> {
    const { runner, models } = this.services;
    return this.#kept.get(
      name,
      [noiseOf(experiment), experiment.grey, model.id, stages],
      async () => {
        const made = await this.#noisy(experiment);
        const settings = { model: model.id, stages, sigma: trueLevel(model, experiment, made) };
        const start = performance.now();
        const value = await use(new Denoiser(runner, models, made.noisy), settings);
        return { value, seconds: (performance.now() - start) / 1000 };
      },
    );
  }

  async #layer(
    id: PaneId,
    experiment: Experiment,
    signal: AbortSignal,
  ): Promise<Layer & { seconds?: number }> {
    const clean = this.#clean(experiment);
    const [{ table }, { models }] = [this.#source, this.services];
    if (id === 'clean') return { raster: clean, table };
    const { noisy, sigma } = await this.#noisy(experiment);
    if (id === 'noisy') return { raster: noisy, table };
    if (id === 'sigma-true') return { raster: sigma, scale: sigmaScale(rangeOf(sigma)) };
    if (id === 'sigma-vdn') {
      const { value, seconds } = await this.#withModel(
        id,
        modelOfKind('vdn', experiment, models),
        experiment,
        undefined,
        (denoiser, { model }) => denoiser.estimator(model).map(signal),
      );
      return { raster: value, seconds, scale: sigmaScale(rangeOf(sigma)), cell: MAP_CELL };
    }
    const [kind, subject = kind] = id.split('-');
    if (kind === 'stage' || kind === 'gate') {
      const { value } = await this.#withModel(
        'stages',
        modelOfKind('deamnet', experiment, models),
        experiment,
        undefined,
        (denoiser, settings) => denoiser.stages(settings, { signal }),
      );
      const { picture, gate } = value[Number(subject) - 1]!;
      return kind === 'stage' ? { raster: clipped(picture), table } : gateMap(gate);
    }
    const model = modelFor(subject as Slot, experiment, models);
    const stages = takesStages(model) ? experiment.stages : undefined;
    const { value: result, seconds } = await this.#withModel(
      subject!,
      model,
      experiment,
      stages,
      async (denoiser, settings) => clipped(await denoiser.denoise(settings, { signal })),
    );
    if (kind === 'removed') return removedMap(noisy, result, rangeOf(sigma));
    if (kind === 'error') return errorMap(clean, result, rangeOf(sigma));
    if (kind === 'ssim') return similarityMap(clean, result);
    return { raster: result, table, seconds };
  }

  /** Makes the layer `id` ready to draw. */
  async pane(id: PaneId, experiment: Experiment, signal: AbortSignal): Promise<PaneFacts> {
    signal.throwIfAborted();
    const layer = await this.#kept.get(`pane ${id}`, experiment, () =>
      this.#layer(id, experiment, signal),
    );
    signal.throwIfAborted();
    this.layers.set(id, layer);
    const { raster, scale, seconds } = layer;
    if (!scale) return { seconds, scores: compare(this.#clean(experiment), raster) };
    const sum = (raster as FloatRaster).data.reduce((a, b) => a + b);
    return { seconds, scale, mean: (scale.factor * sum) / raster.data.length };
  }

  scoresWithin(ids: PaneId[], experiment: Experiment, rect: Rect): Record<string, Scores> {
    const [clean, { layers }] = [this.#clean(experiment), this];
    return Object.fromEntries(ids.map((id) => [id, compare(clean, layers.get(id)!.raster, rect)]));
  }

  /** A pane as a PNG: a picture with its colour profile, or a map in its colours. */
  save(id: PaneId): Promise<Blob> {
    const layer = this.layers.get(id)!;
    const { width, height, bands } = this.#source.raster;
    const raster = layer.scale ? coloured(layer, { width, height }) : toIntegers(layer.raster, 8);
    const icc =
      !layer.scale && layer.raster.bands === bands ? this.#source.metadata.icc : undefined;
    return this.services.files.write(
      { ...barePicture(raster), metadata: { icc } },
      { format: 'png' },
    );
  }

  /** Over the models that every device stores, and any others that the experiment uses. */
  sweep(
    experiment: Experiment,
    onPoint: (sweep: Sweep) => void,
    signal: AbortSignal,
  ): Promise<Sweep> {
    const clean = this.#clean(experiment);
    const models = this.services.models.filter(
      (model) =>
        (isShipped(model) && !model.onDemand) ||
        [experiment.deamnet, experiment.vdn].includes(model.id),
    );
    return sweep(
      this.services,
      toFloat(clean, around(clean, SWEEP_SIDE)),
      experiment,
      models,
      onPoint,
      signal,
    );
  }
}
