/** What one model measures of one picture's noise: its profile, and σ from an S-Net. */
import { floatRaster, resizePlane, whole, type FloatRaster, type Rect } from '../image/raster.ts';
import type { Model } from './catalogue.ts';
import { isFlat } from './flat.ts';
import { measureProfile } from './profile.ts';
import type { TileRunner, Tile } from './runner.ts';
import { forEachTile } from './schedule.ts';
import { RGB, type Source } from './source.ts';

/** A σ map has one value for each square of this many pixels a side. */
export const MAP_CELL = 8;
/** With 4 × 4 of these, the tile is small enough for any back end. */
const SQUARE = 64;
const SQUARES = 4;

/** Keeps the first answer, but not a failure. */
function once<T>(measure: () => Promise<T>): () => Promise<T> {
  let kept: Promise<T> | undefined;
  return () =>
    (kept ??= measure().catch((error: unknown) => {
      kept = undefined;
      throw error;
    }));
}

export class Estimator {
  /** With a `patch`, the noise is measured there alone. */
  constructor(
    private readonly runner: TileRunner,
    private readonly model: Model,
    private readonly source: Source,
    private readonly patch?: Rect,
  ) {}

  readonly profile = once(async () => {
    const { runner, model, source, patch } = this;
    return model.graphs.profile && measureProfile(runner, model, source, patch);
  });

  async #run(tile: Tile, signal?: AbortSignal): Promise<FloatRaster> {
    const { model } = this;
    const { stride } = model.graphs.sigma!;
    const profile = await this.profile();
    const data = await this.runner.run(
      { model, role: 'sigma', tile, profile, precise: true },
      signal,
    );
    return { width: tile.width / stride, height: tile.height / stride, bands: 1, white: 1, data };
  }

  /** The mean σ, from 0 to 255, over evenly spaced squares, without frames and other flat areas. */
  readonly level = once(async () => {
    const { source, patch = whole(source.raster) } = this;
    const { multiple } = this.model.graphs.sigma!;
    const { columns, rows, ...mosaic } = source.mosaic(patch, SQUARES, SQUARE, multiple);
    const map = await this.#run(mosaic);
    const stride = columns.length / map.width;
    const counted = map.data.filter((_, i) => {
      const [x, y] = [(i % map.width) * stride, Math.floor(i / map.width) * stride];
      return !source.isHidden(columns[x]!, rows[y]!) && !isFlat(mosaic, RGB.length, x, y);
    });
    return (255 * counted.reduce((sum, sigma) => sum + sigma, 0)) / Math.max(counted.length, 1);
  });

  /** σ in 0..1 for every pixel of a window. */
  async window(window: Rect, signal?: AbortSignal): Promise<Float32Array> {
    return resizePlane(await this.#run(this.source.cut(window, RGB), signal), window).data;
  }

  /** σ in 0..1 for every cell of the picture. */
  async map(signal?: AbortSignal): Promise<FloatRaster> {
    const { raster } = this.source;
    const graph = this.model.graphs.sigma!;
    const cells = (pixels: number): number => Math.ceil(pixels / MAP_CELL);
    const map = floatRaster({ width: cells(raster.width), height: cells(raster.height) }, 1);
    await forEachTile(
      this.runner,
      this.model,
      'sigma',
      raster,
      { signal },
      async ({ window, core }) => {
        const tile = await this.#run(this.source.cut(window, RGB), signal);
        const within = (cell: number, start: number): number =>
          Math.floor(((cell + 0.5) * MAP_CELL - start) / graph.stride);
        for (let y = cells(core.y); y < cells(core.y + core.height); y++) {
          for (let x = cells(core.x); x < cells(core.x + core.width); x++) {
            map.data[y * map.width + x] =
              tile.data[within(y, window.y) * tile.width + within(x, window.x)]!;
          }
        }
      },
    );
    return map;
  }
}
