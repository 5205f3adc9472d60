/** The noise level, from an S-Net. */
import { floatRaster, resizePlane, type FloatRaster, type Rect } from '../image/raster.ts';
import type { Model } from './catalogue.ts';
import { isFlat } from './flat.ts';
import type { Runner, Tile } from './runner.ts';
import { forEachTile } from './schedule.ts';
import { positions, type Source } from './source.ts';

/** A σ map has one value for each square of this many pixels a side. */
export const MAP_CELL = 8;
const RGB = [0, 1, 2];
/** With 4 × 4 of these, the tile is small enough for any back end. */
const PATCH = 64;
const PATCHES = 4;

export class Estimator {
  constructor(
    private readonly runner: Runner,
    private readonly model: Model,
    private readonly source: Source,
    private readonly signal?: AbortSignal,
  ) {}

  async #run(tile: Tile): Promise<FloatRaster> {
    const { model } = this;
    const { stride } = model.graphs.sigma!;
    const data = await this.runner.run({ model, role: 'sigma', tile, precise: true }, this.signal);
    return { width: tile.width / stride, height: tile.height / stride, bands: 1, white: 1, data };
  }

  /** The mean σ, from 0 to 255, over evenly spaced patches, without frames and other flat areas. */
  async level(): Promise<number> {
    const spread = (length: number): Int32Array => {
      if (length <= PATCH * PATCHES) return positions(0, Math.ceil(length / 8) * 8, length);
      const starts = Array.from({ length: PATCHES }, (_, i) =>
        Math.floor(((i + 0.5) * length) / PATCHES - PATCH / 2),
      );
      return Int32Array.from(starts.flatMap((start) => [...positions(start, PATCH, length)]));
    };
    const [columns, rows] = [spread(this.source.raster.width), spread(this.source.raster.height)];
    const mosaic = this.source.sample(columns, rows, RGB);
    const map = await this.#run(mosaic);
    const stride = columns.length / map.width;
    const counted = map.data.filter((_, i) => {
      const [x, y] = [(i % map.width) * stride, Math.floor(i / map.width) * stride];
      return !this.source.isHidden(columns[x]!, rows[y]!) && !isFlat(mosaic, RGB.length, x, y);
    });
    return (255 * counted.reduce((sum, sigma) => sum + sigma, 0)) / Math.max(counted.length, 1);
  }

  /** σ in 0..1 for every pixel of a window. */
  async window(window: Rect): Promise<Float32Array> {
    return resizePlane(await this.#run(this.source.cut(window, RGB)), window).data;
  }

  /** σ in 0..1 for every cell of the picture. */
  async map(): Promise<FloatRaster> {
    const { raster } = this.source;
    const graph = this.model.graphs.sigma!;
    const cells = (pixels: number): number => Math.ceil(pixels / MAP_CELL);
    const map = floatRaster({ width: cells(raster.width), height: cells(raster.height) }, 1);
    await forEachTile(
      this.runner,
      graph,
      raster,
      { signal: this.signal },
      async ({ window, core }) => {
        const tile = await this.#run(this.source.cut(window, RGB));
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
