/** A picture through a model, at any size. */
import {
  colourBands,
  copyOf,
  floatRaster,
  type FloatRaster,
  type Raster,
  type Rect,
} from '../image/raster.ts';
import {
  findModel,
  isShipped,
  roleFor,
  STAGES,
  takesSigma,
  type Model,
  type Role,
} from './catalogue.ts';
import { Estimator } from './estimate.ts';
import { keepFlat } from './flat.ts';
import { atLevel, checkPatch, LEVEL } from './profile.ts';
import type { TileRunner, Tile } from './runner.ts';
import { forEachTile, type Watcher } from './schedule.ts';
import { RGB, Source } from './source.ts';

export interface Settings {
  model: string;
  /** From 0 to 255, or a true map in 0..1, in place of what is measured. Only DeamNet takes it. */
  sigma?: number | FloatRaster | undefined;
  /** A percentage of the noise that is measured. */
  level?: number | undefined;
  /** A plain area in which to measure the noise, instead of the whole picture. */
  patch?: Rect | undefined;
  stages?: number | undefined;
}

export interface Stage {
  picture: Raster;
  /** The gate β, averaged over the features. */
  gate: FloatRaster;
}

/** The most that any model was trained on. */
const HIGHEST_SIGMA = 80 / 255;

function mean(planes: Float32Array[]): Float32Array {
  if (planes.length === 1) return planes[0]!;
  const sum = new Float32Array(planes[0]!.length);
  for (const plane of planes)
    for (let i = 0; i < sum.length; i++) sum[i]! += plane[i]! / planes.length;
  return sum;
}

/** What the measured noise is multiplied by. A camera's varies with brightness, so a σ scales it too. */
async function factorOf(
  chosen: Model,
  { sigma, level = LEVEL.auto }: Settings,
  estimator: Estimator,
): Promise<number> {
  const scales = typeof sigma === 'number' && takesSigma(chosen) && chosen.noise === 'photo';
  return scales ? sigma / ((await estimator.level()) + 1) : level / LEVEL.auto;
}

/** Gives the σ plane for a window. */
async function sigmaPlanes(
  model: Model,
  settings: Settings,
  estimator: Estimator,
  factor: number,
  signal?: AbortSignal,
): Promise<(window: Rect) => Promise<Float32Array>> {
  const { sigma, patch } = settings;
  if (typeof sigma === 'object') {
    const truth = new Source(sigma);
    return async (window) => truth.cut(window, [0]).data;
  }
  if (model.noise !== 'photo' && (sigma !== undefined || patch)) {
    const uniform = (sigma ?? factor * (await estimator.level())) / 255;
    return async ({ width, height }) =>
      new Float32Array(width * height).fill(Math.min(uniform, HIGHEST_SIGMA));
  }
  const floor = sigma === undefined ? 0 : 1 / 255;
  // Given a lower level in its profile, a network scales its correction instead.
  const gain = model.graphs.denoise.profiled ? Math.max(1, factor) : factor;
  return async (window) => {
    const plane = await estimator.window(window, signal);
    for (let i = 0; i < plane.length; i++)
      plane[i] = Math.min((plane[i]! + floor) * gain, HIGHEST_SIGMA);
    return plane;
  };
}

/** One picture, and what the models can do with it. */
export class Denoiser {
  /** By whether they use the picture's encoding. */
  readonly #sources = new Map<boolean, Source>();
  readonly #estimators = new Map<string, Estimator>();

  constructor(
    private readonly runner: TileRunner,
    private readonly models: Model[],
    private readonly raster: Raster,
  ) {}

  /** The papers' protocol, which the other models follow, takes samples as they are. */
  #sourceFor(model: Model): Source {
    const encoding = model.noise === 'photo' ? this.raster.encoding : undefined;
    const source = this.#sources.get(!!encoding) ?? new Source(this.raster, encoding);
    this.#sources.set(!!encoding, source);
    return source;
  }

  /** The model that does the work on this picture, when that of this id is chosen. */
  modelFor(id: string): Model {
    const chosen = findModel(this.models, id);
    const { mosaic } = findModel(this.models, chosen.estimator);
    if (this.raster.mosaic && chosen.noise === 'photo' && mosaic) return mosaic;
    return chosen.grey && this.#sourceFor(chosen).grey ? chosen.grey : chosen;
  }

  estimator(id: string, patch?: Rect): Estimator {
    if (patch) checkPatch(patch, this.raster);
    const user = this.modelFor(id);
    const model = user.estimator === user.id ? user : findModel(this.models, user.estimator);
    const key = JSON.stringify([model.id, patch]);
    const estimator =
      this.#estimators.get(key) ?? new Estimator(this.runner, model, this.#sourceFor(model), patch);
    this.#estimators.set(key, estimator);
    return estimator;
  }

  /** The multiply-adds that denoising would take, halos aside. */
  cost({ model: id, stages }: Settings): number {
    const model = this.modelFor(id);
    const { width, height } = this.raster;
    return width * height * model.graphs[roleFor(model, stages)]!.mac * this.#passes(model).length;
  }

  /** A grey network takes a colour picture channel by channel. */
  #passes(model: Model): number[][] {
    return model.channels === 3 ? [RGB] : this.#sourceFor(model).grey ? [[0]] : [[0], [1], [2]];
  }

  /** Fills `pictures`, and `gates` if given, from a graph whose output holds them in turn. */
  async #fill(
    settings: Settings,
    role: Role,
    watcher: Watcher,
    pictures: Raster[],
    gates?: FloatRaster[],
  ): Promise<void> {
    const model = this.modelFor(settings.model);
    const source = this.#sourceFor(model);
    const { signal } = watcher;
    const estimator = this.estimator(settings.model, settings.patch);
    const factor = await factorOf(findModel(this.models, settings.model), settings, estimator);
    const levels = takesSigma(model)
      ? await sigmaPlanes(model, settings, estimator, factor, signal)
      : undefined;
    const measured = model.graphs[role]!.profiled && (await estimator.profile());
    const profile = measured ? atLevel(measured, factor) : undefined;

    await forEachTile(this.runner, model, role, source.raster, watcher, async (placement) => {
      const { window } = placement;
      const size = window.width * window.height;
      const tiles: Tile[] = [];
      const outputs: Float32Array[] = [];
      for (const channels of this.#passes(model)) {
        const tile = source.cut(window, channels, levels ? 1 : 0);
        if (levels) tile.data.set(await levels(window), channels.length * size);
        tiles.push(tile);
        outputs.push(
          await this.runner.run({ model, role, tile, profile, precise: source.precise }, signal),
        );
      }
      signal?.throwIfAborted();
      const planes = (first: number, count: number): Float32Array[] =>
        outputs.flatMap((output) =>
          Array.from({ length: count }, (_, i) =>
            output.subarray((first + i) * size, (first + i + 1) * size),
          ),
        );
      pictures.forEach((picture, index) => {
        const first = index * (model.channels + 1);
        const colours = planes(first, model.channels);
        // A user's checkpoint gives exactly what its authors' network would.
        if (isShipped(model)) keepFlat(tiles[0]!, colours);
        const grey = source.grey ? mean(colours) : undefined;
        for (let band = 0; band < colourBands(picture); band++) {
          source.paste(grey ?? colours[band]!, placement, picture, band);
        }
        const gate = gates?.[index];
        if (gate)
          new Source(gate).paste(mean(planes(first + model.channels, 1)), placement, gate, 0);
      });
      for (const tile of tiles) source.takeBack(tile);
    }).finally(() => source.dropSpent());
  }

  /** `result` must start as a copy of the picture. It is written tile by tile. */
  async denoise(
    settings: Settings,
    watcher: Watcher = {},
    result = copyOf(this.raster),
  ): Promise<Raster> {
    const role = roleFor(this.modelFor(settings.model), settings.stages);
    await this.#fill(settings, role, watcher, [result]);
    return result;
  }

  /** What each of DeamNet's stages makes of the picture. */
  async stages(settings: Settings, watcher: Watcher = {}): Promise<Stage[]> {
    const { raster } = this;
    const stages = Array.from({ length: STAGES }, () => ({
      picture: copyOf(raster),
      gate: floatRaster(raster, 1),
    }));
    await this.#fill(
      settings,
      'inspect',
      watcher,
      stages.map((s) => s.picture),
      stages.map((s) => s.gate),
    );
    return stages;
  }
}
