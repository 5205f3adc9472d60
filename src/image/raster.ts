/** Pixels in memory: interleaved, upright, at the depth that the file had. */

export type Samples = Uint8Array | Uint16Array | Float32Array;

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Size, Point {}

/** A curve that takes samples from `black` to `top` into 0..1. It is straight within `toe`. */
export interface Encoding {
  black: number;
  top: number;
  toe: number;
  power: number;
}

/** How a RAW file's light becomes a picture. */
export interface Development {
  /** Each channel is cut off here, where the first saturates, so that highlights stay white. */
  clip: number;
  /** To linear sRGB, by rows. */
  matrix: number[];
  /** How much brighter than usual the camera means it to be. */
  stops: number;
}

export interface Raster<Data extends Samples = Samples> extends Size {
  /** Grey, grey and alpha, RGB, or RGB and alpha. */
  bands: number;
  data: Data;
  /** The sample value of white. */
  white: number;
  /** Set on a file's pixels where the photo models can't take them as they are. */
  encoding?: Encoding;
  /** Set on a 360° panorama, whose left edge goes on from its right. */
  wraps?: boolean;
  /** Set on a RAW file's light. */
  development?: Development;
  /** Set where that light is a Bayer mosaic, filled in: its first red pixel. */
  mosaic?: Point;
}

export type FloatRaster = Raster<Float32Array>;

export const colourBands = ({ bands }: { bands: number }): 1 | 3 => (bands < 3 ? 1 : 3);
export const hasAlpha = ({ bands }: { bands: number }): boolean => bands % 2 === 0;
export const whole = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });
export const sizeText = ({ width, height }: Size): string => `${width} × ${height}`;
export const clamp = (value: number, low: number, high: number): number =>
  value < low ? low : value > high ? high : value;
/** Eases from 0 to 1. */
export const smoothstep = (share: number): number => share * share * (3 - 2 * share);
export const luma = (red: number, green: number, blue: number): number =>
  0.299 * red + 0.587 * green + 0.114 * blue;

export function floatRaster({ width, height }: Size, bands: number): FloatRaster {
  return { width, height, bands, white: 1, data: new Float32Array(width * height * bands) };
}

export const copyOf = (raster: Raster): Raster => ({ ...raster, data: raster.data.slice() });

/** What to clamp a value to, and add to it, so that storing it in the raster rounds it. */
export function storage({ data, white }: Raster): { low: number; high: number; half: number } {
  return data instanceof Float32Array
    ? { low: -Infinity, high: Infinity, half: 0 }
    : { low: 0, high: white, half: 0.5 };
}

/** The largest part of a picture, up to `side` square, that is centred on a point. */
export function around(size: Size, side: number, centre?: Point): Rect {
  const width = Math.min(side, size.width);
  const height = Math.min(side, size.height);
  return {
    x: clamp(Math.round((centre?.x ?? size.width / 2) - width / 2), 0, size.width - width),
    y: clamp(Math.round((centre?.y ?? size.height / 2) - height / 2), 0, size.height - height),
    width,
    height,
  };
}

/** Some of a raster's bands, by default its colour, within a rectangle, in 0..1. */
export function toFloat(
  raster: Raster,
  rect: Rect = whole(raster),
  first = 0,
  count: number = colourBands(raster),
): FloatRaster {
  const { data, bands, white } = raster;
  const result = floatRaster(rect, count);
  for (let y = 0, to = 0; y < rect.height; y++) {
    let from = ((rect.y + y) * raster.width + rect.x) * bands + first;
    for (let x = 0; x < rect.width; x++, from += bands) {
      for (let c = 0; c < count; c++) result.data[to++] = data[from + c]! / white;
    }
  }
  return result;
}

/** Rounded and clipped, as a saved file would be. */
export function toIntegers(raster: Raster, bits: 8 | 16): Raster {
  const white = 2 ** bits - 1;
  const data = new (bits === 8 ? Uint8Array : Uint16Array)(raster.data.length);
  const scale = white / raster.white;
  for (let i = 0; i < data.length; i++) data[i] = clamp(raster.data[i]! * scale, 0, white) + 0.5;
  return { ...raster, data, white };
}

export function toGrey(raster: FloatRaster): FloatRaster {
  if (raster.bands === 1) return raster;
  const { data } = raster;
  const grey = floatRaster(raster, 1);
  for (let i = 0; i < grey.data.length; i++) {
    grey.data[i] = luma(data[3 * i]!, data[3 * i + 1]!, data[3 * i + 2]!);
  }
  return grey;
}

/** True of grey pictures, including those stored as RGB. */
export function isGrey({ data, bands }: Raster): boolean {
  if (bands < 3) return true;
  for (let i = 0; i < data.length; i += bands) {
    if (data[i] !== data[i + 1] || data[i] !== data[i + 2]) return false;
  }
  return true;
}

/**
 * Gives any row of one band, enlarged bilinearly by these factors with pixel centres aligned, from
 * `start` in the enlarged picture on. Each call overwrites the last one's row.
 */
export function rowsOf(
  plane: FloatRaster,
  width: number,
  across: number,
  down: number,
  start: Point = { x: 0, y: 0 },
): (y: number) => Float32Array {
  const tap = (i: number, factor: number, length: number): number =>
    clamp((i + 0.5) / factor - 0.5, 0, length - 1);
  const columns = Float32Array.from({ length: width }, (_, x) =>
    tap(start.x + x, across, plane.width),
  );
  const [line, result] = [new Float32Array(plane.width + 1), new Float32Array(width)];
  return (y) => {
    const row = tap(start.y + y, down, plane.height);
    const above = Math.floor(row) * plane.width;
    const below = Math.ceil(row) * plane.width;
    const share = row % 1;
    for (let x = 0; x < plane.width; x++) {
      line[x] = plane.data[above + x]! * (1 - share) + plane.data[below + x]! * share;
    }
    for (let x = 0; x < width; x++) {
      const left = columns[x]! | 0;
      result[x] = line[left]! + (columns[x]! - left) * (line[left + 1]! - line[left]!);
    }
    return result;
  };
}

export function resizePlane(plane: FloatRaster, { width, height }: Size): FloatRaster {
  const result = floatRaster({ width, height }, 1);
  const row = rowsOf(plane, width, width / plane.width, height / plane.height);
  for (let y = 0; y < height; y++) result.data.set(row(y), y * width);
  return result;
}
