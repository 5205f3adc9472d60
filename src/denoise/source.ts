/** A picture as the networks read it: planar, in 0..1, with nothing hidden in it. */
import { decoder, encoder, tabulated, type Curve } from '../image/encoding.ts';
import {
  clamp,
  colourBands,
  hasAlpha,
  isGrey,
  storage,
  type Encoding,
  type Raster,
  type Rect,
  type Samples,
} from '../image/raster.ts';
import { withHiddenFilled } from './hidden.ts';
import type { Tile } from './runner.ts';
import type { Placement } from './tiles.ts';

/** Wide enough for unclipped noise of σ 75. What lies beyond passes by. */
const [LOWEST, HIGHEST] = [-1.5, 2.5];
export const RGB = [0, 1, 2];

/** Positions along one side of the picture. Past its ends they are mirrored, unless it wraps. */
export function positions(start: number, count: number, length: number, wraps = false): Int32Array {
  const period = wraps ? length : Math.max(1, 2 * length - 2);
  return Int32Array.from({ length: count }, (_, i) => {
    const at = (((start + i) % period) + period) % period;
    return at < length ? at : period - at;
  });
}

/**
 * `count` runs of `run` positions, spread evenly over an extent. They overlap if it is short. Each
 * starts on a position as even or odd as `phase`, if there is one.
 */
function spread(
  start: number,
  extent: number,
  count: number,
  run: number,
  phase?: number,
): Int32Array {
  const starts = Array.from({ length: count }, (_, i) => {
    const first = Math.floor(((i + 0.5) * Math.max(0, extent - run + 1)) / count);
    return phase === undefined ? first : first + ((start + first + phase) % 2);
  });
  return Int32Array.from(
    starts.flatMap((first) => [...positions(first, run, extent)]),
    (at) => start + at,
  );
}

function lookUp(from: Samples, offsets: Int32Array, table: Float32Array, to: Float32Array): void {
  for (let x = 0; x < offsets.length; x++) to[x] = table[from[offsets[x]!]!]!;
}

export interface Mosaic extends Tile {
  /** Where each of its columns and rows lies in the picture. */
  columns: Int32Array;
  rows: Int32Array;
}

export class Source {
  readonly #readable: Raster;
  readonly grey: boolean;
  /** The samples that the networks see. What lies beyond them is added back to the result. */
  readonly #range: [number, number];
  readonly #encode: Curve;
  readonly #decode: Curve | undefined;
  /** `#encode` of every integer sample. */
  readonly #table: Float32Array | undefined;
  readonly #spent: ArrayBufferLike[] = [];

  constructor(
    readonly raster: Raster,
    encoding?: Encoding,
  ) {
    const { data, white } = raster;
    this.#readable = withHiddenFilled(raster);
    this.grey = isGrey(this.#readable);
    this.#range = encoding ? [encoding.black, encoding.top] : [LOWEST * white, HIGHEST * white];
    this.#encode = encoding ? encoder(encoding) : (value) => clamp(value / white, LOWEST, HIGHEST);
    this.#decode = encoding && decoder(encoding);
    if (data instanceof Float32Array) return;
    this.#table = new Float32Array(white + 1).map((_, value) => this.#encode(value));
    this.#decode &&= tabulated(this.#decode);
  }

  get precise(): boolean {
    return !(this.raster.data instanceof Uint8Array);
  }

  isHidden(x: number, y: number): boolean {
    const { data, width, bands } = this.raster;
    return hasAlpha(this.raster) && data[(y * width + x + 1) * bands - 1] === 0;
  }

  /** One plane for each of `channels`, at the given columns and rows, then `spare` unset ones. */
  #sample(columns: Int32Array, rows: Int32Array, channels: number[], spare = 0): Tile {
    const { data, width, bands } = this.#readable;
    const length = (channels.length + spare) * rows.length * columns.length;
    const room = this.#spent.pop();
    const planes =
      room && room.byteLength >= 4 * length
        ? new Float32Array(room, 0, length)
        : new Float32Array(length);
    const offsets = columns.map((column) => column * bands);
    rows.forEach((row, y) => {
      channels.forEach((channel, plane) => {
        const from = data.subarray(row * width * bands + (channel % colourBands(this.raster)));
        const to = planes.subarray((plane * rows.length + y) * columns.length);
        if (this.#table) lookUp(from, offsets, this.#table, to);
        else for (let x = 0; x < offsets.length; x++) to[x] = this.#encode(from[offsets[x]!]!);
      });
    });
    return { width: columns.length, height: rows.length, data: planes };
  }

  /** Fresh memory takes longer to get than to fill, so a tile that is done with is used again. */
  takeBack({ data }: Tile): void {
    this.#spent.push(data.buffer);
  }

  dropSpent(): void {
    this.#spent.length = 0;
  }

  cut({ x, y, width, height }: Rect, channels: number[], spare = 0): Tile {
    return this.#sample(
      positions(x, width, this.raster.width, this.raster.wraps),
      positions(y, height, this.raster.height),
      channels,
      spare,
    );
  }

  /**
   * A sample that stands for an area: `count` × `count` squares from all over it. A network mistakes
   * their joins for detail, so with its `multiple`, a side that fits in the sample is taken whole.
   */
  mosaic(area: Rect, count: number, side: number, multiple?: number): Mosaic {
    const along = (start: number, extent: number, phase?: number): Int32Array =>
      multiple && extent <= count * side
        ? spread(start, extent, 1, Math.ceil(extent / multiple) * multiple, phase)
        : spread(start, extent, count, side, phase);
    const red = this.raster.mosaic;
    const [columns, rows] = [along(area.x, area.width, red?.x), along(area.y, area.height, red?.y)];
    return { ...this.#sample(columns, rows, RGB), columns, rows };
  }

  /** Writes one denoised plane's core into a band of `target`, which is laid out like the source. */
  paste(plane: Float32Array, { window, core }: Placement, target: Raster, band: number): void {
    const { data: original, width, bands, white } = this.raster;
    const { data } = target;
    const { low, high, half } = storage(target);
    const toAlpha = hasAlpha(target) ? bands - 1 - band : 0;
    const [decode, [least, most]] = [this.#decode, this.#range];
    const unbounded = original instanceof Float32Array;
    for (let y = core.y; y < core.y + core.height; y++) {
      let from = (y - window.y) * window.width + core.x - window.x;
      let to = (y * width + core.x) * bands + band;
      for (const end = from + core.width; from < end; from++, to += bands) {
        if (toAlpha && original[to + toAlpha] === 0) continue;
        let value = decode ? decode(plane[from]!) : plane[from]! * white;
        if (unbounded) value += original[to]! - clamp(original[to]!, least, most);
        data[to] = clamp(value, low, high) + half;
      }
    }
  }
}
