/** The playground's pictures. Each is computed when a pane asks for it, and kept until its inputs change. */
import { Denoiser, type Settings } from '../denoise/denoise.ts';
import { MAP_CELL } from '../denoise/estimate.ts';
import { Latest } from '../denoise/queue.ts';
import { clipped, trueLevel } from '../experiment/evaluate.ts';
import { modelFor, noiseOf, type Experiment, type Family } from '../experiment/experiment.ts';
import { differenceMap, errorMap } from '../experiment/maps.ts';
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
import { barePicture } from '../image/write.ts';
import { compare, ssimMap, type Scores } from '../metrics/metrics.ts';
import { addNoise, type Noisy } from '../noise/noise.ts';
import { render, type Layer } from '../view/render.ts';
import { sigmaScale, type Scale } from '../view/scales.ts';
import type { Opened } from './files.worker.ts';
import type { Workshop } from './workshop.ts';

export type PaneId =
  | 'clean'
  | 'noisy'
  | 'sigma-true'
  | 'sigma-vdn'
  | Family
  | `${'removed' | 'error' | 'ssim'}-${Family}`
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
const UNIT = { palette: 'rising', low: 0, high: 1, factor: 1 } as const;

export class PlaygroundDesk {
  readonly #kept = new Map<
    string,
    { key: string; value: Promise<unknown>; stop: AbortController }
  >();
  readonly #opening = new Latest();
  readonly #sweeping = new Latest();
  #source!: Opened & { raster: FloatRaster };

  constructor(private readonly workshop: Workshop) {}

  async open(file: File): Promise<Size & { cropped: boolean }> {
    const signal = this.#opening.next();
    const picture = await this.workshop.files.read(file);
    signal.throwIfAborted();
    const raster = toFloat(picture.raster, around(picture.raster, LARGEST_SIDE));
    this.#source = { ...picture, raster };
    for (const { stop } of this.#kept.values()) stop.abort();
    this.#kept.clear();
    const { width, height } = raster;
    return {
      width,
      height,
      cropped: width < picture.raster.width || height < picture.raster.height,
    };
  }

  /** Returns what `compute` gave for the same inputs, or stops that work and starts anew. */
  #keep<T>(
    name: string,
    inputs: unknown,
    compute: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify(inputs);
    const old = this.#kept.get(name);
    if (old?.key === key) return old.value as Promise<T>;
    old?.stop.abort();
    const stop = new AbortController();
    const value = compute(stop.signal).then((result) => {
      stop.signal.throwIfAborted();
      return result;
    });
    this.#kept.set(name, { key, value, stop });
    value.catch(() => this.#kept.get(name)?.value === value && this.#kept.delete(name));
    return value;
  }

  #clean({ grey }: Experiment): FloatRaster {
    return grey ? toGrey(this.#source.raster) : this.#source.raster;
  }

  #noisy(experiment: Experiment): Promise<Noisy> {
    const spec = noiseOf(experiment);
    return this.#keep('noisy', [spec, experiment.grey], () =>
      addNoise(this.#clean(experiment), spec, this.workshop.compress),
    );
  }

  #withModel<T>(
    name: string,
    family: Family,
    experiment: Experiment,
    use: (denoiser: Denoiser, settings: Settings, signal: AbortSignal) => Promise<T>,
  ): Promise<{ value: T; seconds: number }> {
    const { runner, models } = this.workshop;
    const model = modelFor(family, experiment, models);
    const stages = name === 'deamnet' ? experiment.stages : undefined;
    return this.#keep(
      name,
      [noiseOf(experiment), experiment.grey, model.id, stages],
      async (signal) => {
        const made = await this.#noisy(experiment);
        const settings = { model: model.id, stages, sigma: trueLevel(model, experiment, made) };
        const start = performance.now();
        const value = await use(new Denoiser(runner, models, made.noisy), settings, signal);
        return { value, seconds: (performance.now() - start) / 1000 };
      },
    );
  }

  async #layer(id: PaneId, experiment: Experiment): Promise<Layer & { seconds?: number }> {
    const clean = this.#clean(experiment);
    const { table } = this.#source;
    if (id === 'clean') return { raster: clean, table };
    const { noisy, sigma } = await this.#noisy(experiment);
    if (id === 'noisy') return { raster: noisy, table };
    const strongest = 255 * sigma.data.reduce((a, b) => Math.max(a, b));
    const range = Math.max(10, Math.ceil((strongest * 1.05) / 10) * 10);
    if (id === 'sigma-true') return { raster: sigma, scale: sigmaScale(range) };
    if (id === 'sigma-vdn') {
      const { value, seconds } = await this.#withModel(
        id,
        'vdn',
        experiment,
        (denoiser, { model }, signal) => denoiser.estimator(model, signal).map(),
      );
      return { raster: value, seconds, scale: sigmaScale(range), cell: MAP_CELL };
    }
    const [kind, subject = kind] = id.split('-');
    if (kind === 'stage' || kind === 'gate') {
      const { value } = await this.#withModel(
        'stages',
        'deamnet',
        experiment,
        (denoiser, settings, signal) => denoiser.stages(settings, { signal }),
      );
      const { picture, gate } = value[Number(subject) - 1]!;
      if (kind === 'stage') return { raster: clipped(picture), table };
      const sorted = gate.data.toSorted();
      const [low, high] = [0.005, 0.995].map(
        (share) => 100 * sorted[Math.floor(share * sorted.length)]!,
      ) as [number, number];
      const ends = { low: Math.floor(low) / 100, high: (Math.floor(high) + 1) / 100 };
      return { raster: gate, scale: { ...UNIT, ...ends, label: 'Gate β' } };
    }
    const family = subject as Family;
    const { value: result, seconds } = await this.#withModel(
      family,
      family,
      experiment,
      async (denoiser, settings, signal) => clipped(await denoiser.denoise(settings, { signal })),
    );
    if (kind === 'removed') {
      const scale = {
        palette: 'signed',
        low: -range,
        high: range,
        factor: 255,
        label: 'Noisy − denoised, of 255',
      } as const;
      return { raster: differenceMap(noisy, result), scale };
    }
    if (kind === 'error') {
      return {
        raster: errorMap(clean, result),
        scale: { ...UNIT, high: range, factor: 255, label: 'Absolute error, of 255' },
      };
    }
    if (kind === 'ssim')
      return { raster: ssimMap(clean, result), scale: { ...UNIT, label: 'SSIM' } };
    return { raster: result, table, seconds };
  }

  /** Makes the layer `id` ready to draw. */
  async pane(id: PaneId, experiment: Experiment): Promise<PaneFacts> {
    const layer = await this.#keep(`pane ${id}`, experiment, () => this.#layer(id, experiment));
    this.workshop.layers.set(id, layer);
    const { raster, scale, seconds } = layer;
    if (!scale) return { seconds, scores: compare(this.#clean(experiment), raster) };
    const sum = (raster as FloatRaster).data.reduce((a, b) => a + b);
    return { seconds, scale, mean: (scale.factor * sum) / raster.data.length };
  }

  scoresWithin(id: PaneId, experiment: Experiment, rect: Rect): Scores {
    return compare(this.#clean(experiment), this.workshop.layers.get(id)!.raster, rect);
  }

  /** A pane as a PNG: a picture with its colour profile, or a map in its colours. */
  save(id: PaneId): Promise<Blob> {
    const layer = this.workshop.layers.get(id)!;
    const { width, height, bands } = this.#source.raster;
    const pixels = (): Raster => {
      if (!layer.scale) return toIntegers(layer.raster, 8);
      const rgba = render(layer, { width, height, rect: whole({ width, height }) });
      return {
        width,
        height,
        bands: 3,
        white: 255,
        data: new Uint8Array(rgba.filter((_, i) => i % 4 < 3).buffer),
      };
    };
    const icc =
      !layer.scale && layer.raster.bands === bands ? this.#source.metadata.icc : undefined;
    return this.workshop.files.write({ ...barePicture(pixels()), metadata: { icc } }, pixels, {
      format: 'png',
    });
  }

  /** Over the shipped models, and any added ones that the experiment uses. */
  sweep(experiment: Experiment, onPoint: (sweep: Sweep) => void): Promise<Sweep> {
    const clean = this.#clean(experiment);
    const models = this.workshop.models.filter(
      ({ id, layout }) => !layout || id === experiment.deamnet || id === experiment.vdn,
    );
    return sweep(
      this.workshop,
      toFloat(clean, around(clean, SWEEP_SIDE)),
      experiment,
      models,
      onPoint,
      this.#sweeping.next(),
    );
  }

  stopSweep(): void {
    this.#sweeping.next();
  }
}
