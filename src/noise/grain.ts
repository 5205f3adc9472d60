/** Simulated camera noise for the sample photos, which are clean. */
import { colourBands, toFloat, toIntegers, type Raster } from '../image/raster.ts';
import { Random } from './random.ts';

export function withCameraNoise(clean: Raster): Raster {
  const { width, height } = clean;
  const bands = colourBands(clean);
  const random = new Random(1);
  const stride = width + 2;
  const field = (): Float32Array =>
    Float32Array.from({ length: stride * (height + 2) }, () => random.normal());
  // Demosaicing spreads each sensor cell's noise over its neighbours, and colour noise furthest.
  const spread = (noise: Float32Array, at: number, side: number, corner: number): number =>
    noise[at]! +
    side * (noise[at - 1]! + noise[at + 1]! + noise[at - stride]! + noise[at + stride]!) +
    corner *
      (noise[at - stride - 1]! +
        noise[at - stride + 1]! +
        noise[at + stride - 1]! +
        noise[at + stride + 1]!);
  const [grain, colours] = [field(), Array.from({ length: bands }, field)];
  const noisy = toFloat(clean);
  noisy.data.forEach((value, i) => {
    const pixel = Math.floor(i / bands);
    const at = (Math.floor(pixel / width) + 1) * stride + (pixel % width) + 1;
    const colour = bands === 3 ? 0.4 * spread(colours[i % 3]!, at, 0.6, 0.4) : 0;
    noisy.data[i] = value + ((15 - 6 * value) / 255) * (spread(grain, at, 0.2, 0) + colour);
  });
  return toIntegers(noisy, 8);
}
