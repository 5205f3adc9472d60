/** How a RAW file's light is held: white-balanced, in the camera's colours, upright, in 16 bits. */
import type { Raster, Size } from '../raster.ts';

/** The sample value of no light. Noise goes below it, and clipping that would tint the shadows. */
export const PEDESTAL = 4096;
export const WHITE = 65535;
/** Denoising leaves a saturated area a little darker, so this share of its span counts as such. */
export const SATURATED = 0.97;

/** For each channel, how far above the pedestal the sensor saturates, given its white balance. */
export const spansOf = (gains: number[]): number[] =>
  gains.map((gain) => ((WHITE - PEDESTAL) * gain) / Math.max(...gains));

/** The size of a picture that is turned by LibRaw's `flip`, or turned back. */
export const turned = ({ width, height }: Size, flip: number): Size =>
  flip & 4 ? { width: height, height: width } : { width, height };

export function emptyLight(sensor: Size, flip: number, bands: number): Raster<Uint16Array> {
  const data = new Uint16Array(sensor.width * sensor.height * bands);
  return { ...turned(sensor, flip), bands, white: WHITE, data };
}

/** The sensor's pixel (x, y) is at `start + x * across + y * down` in the upright samples. */
export function stepsOf(
  { width, height }: Size,
  flip: number,
  bands: number,
): { start: number; across: number; down: number } {
  const [across, down] = flip & 4 ? [height * bands, bands] : [bands, width * bands];
  return {
    start: (flip & 1 ? (width - 1) * across : 0) + (flip & 2 ? (height - 1) * down : 0),
    across: flip & 1 ? -across : across,
    down: flip & 2 ? -down : down,
  };
}
