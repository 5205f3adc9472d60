/** A picture as the networks read it: planar, in 0..1, with nothing hidden in it. */
import {
  clamp,
  colourBands,
  hasAlpha,
  isGrey,
  storage,
  type Raster,
  type Rect,
} from '../image/raster.ts';
import { withHiddenFilled } from './hidden.ts';
import type { Tile } from './runner.ts';
import type { Placement } from './tiles.ts';

/** Wide enough for unclipped noise of σ 75. What lies beyond, such as HDR highlights, passes by. */
const [LOWEST, HIGHEST] = [-1.5, 2.5];

/** Positions along one side of the picture, mirrored where they run past its end. */
export function positions(start: number, count: number, length: number): Int32Array {
  const period = Math.max(1, 2 * length - 2);
  return Int32Array.from({ length: count }, (_, i) => {
    const at = (start + i) % period;
    return at < length ? at : period - at;
  });
}

export class Source {
  readonly #readable: Raster;
  readonly grey: boolean;

  constructor(readonly raster: Raster) {
    this.#readable = withHiddenFilled(raster);
    this.grey = isGrey(this.#readable);
  }

  get precise(): boolean {
    return !(this.raster.data instanceof Uint8Array);
  }

  isHidden(x: number, y: number): boolean {
    const { data, width, bands } = this.raster;
    return hasAlpha(this.raster) && data[(y * width + x + 1) * bands - 1] === 0;
  }

  /** One plane for each of `channels`, at the given columns and rows, then `spare` empty ones. */
  sample(columns: Int32Array, rows: Int32Array, channels: number[], spare = 0): Tile {
    const { data, width, bands, white } = this.#readable;
    const planes = new Float32Array((channels.length + spare) * rows.length * columns.length);
    const scale = 1 / white;
    let to = 0;
    for (const channel of channels) {
      for (const row of rows) {
        const start = row * width * bands + (channel % colourBands(this.raster));
        for (let x = 0; x < columns.length; x++)
          planes[to++] = data[start + columns[x]! * bands]! * scale;
      }
    }
    if (data instanceof Float32Array)
      for (let i = 0; i < to; i++) planes[i] = clamp(planes[i]!, LOWEST, HIGHEST);
    return { width: columns.length, height: rows.length, data: planes };
  }

  cut({ x, y, width, height }: Rect, channels: number[], spare = 0): Tile {
    return this.sample(
      positions(x, width, this.raster.width),
      positions(y, height, this.raster.height),
      channels,
      spare,
    );
  }

  /** Writes one denoised plane's core into a band of `target`, which is laid out like the source. */
  paste(plane: Float32Array, { window, core }: Placement, target: Raster, band: number): void {
    const { data: original, width, bands, white } = this.raster;
    const { data } = target;
    const { low, high, half } = storage(target);
    const toAlpha = hasAlpha(target) ? bands - 1 - band : 0;
    const unbounded = original instanceof Float32Array;
    for (let y = core.y; y < core.y + core.height; y++) {
      let from = (y - window.y) * window.width + core.x - window.x;
      let to = (y * width + core.x) * bands + band;
      for (const end = from + core.width; from < end; from++, to += bands) {
        if (toAlpha && original[to + toAlpha] === 0) continue;
        let value = plane[from]! * white;
        if (unbounded)
          value += original[to]! - clamp(original[to]!, LOWEST * white, HIGHEST * white);
        data[to] = clamp(value, low, high) + half;
      }
    }
  }
}
