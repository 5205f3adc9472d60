/** From a RAW file's light to a picture in sRGB, for the screen and for formats other than DNG. */
import { srgbSample } from '../metadata/icc.ts';
import { clamp, type Raster } from '../raster.ts';
import { PEDESTAL, WHITE } from './light.ts';

/** The tone curve is a sigmoid in log light, which keeps black and white in their places. */
const [CONTRAST, PIVOT] = [1.25, 0.32];

let last: { stops: number; curve: Uint16Array } | undefined;

function curveFor(stops: number): Uint16Array {
  if (last?.stops === stops) return last.curve;
  const pivot = PIVOT / 2 ** (stops * CONTRAST);
  const curve = new Uint16Array(WHITE + 1).map((_, i) => {
    const light = (i / WHITE) ** CONTRAST;
    return Math.round(WHITE * srgbSample(((1 + pivot) * light) / (light + pivot)));
  });
  return (last = { stops, curve }).curve;
}

/** Any other raster is returned as it is. */
export function developed(raster: Raster): Raster {
  if (!raster.development) return raster;
  const { width, height, bands, data: from, development } = raster;
  const { clip, stops } = development;
  const curve = curveFor(stops);
  const matrix = Float64Array.from(development.matrix, (weight) => (weight * WHITE) / clip);
  const data = new Uint16Array(from.length);
  const step = bands >> 1;
  for (let i = 0; i < from.length; i += bands) {
    const red = Math.min(from[i]! - PEDESTAL, clip);
    const green = Math.min(from[i + step]! - PEDESTAL, clip);
    const blue = Math.min(from[i + 2 * step]! - PEDESTAL, clip);
    for (let c = 0; c < bands; c++) {
      const light = matrix[3 * c]! * red + matrix[3 * c + 1]! * green + matrix[3 * c + 2]! * blue;
      data[i + c] = curve[clamp(light + 0.5, 0, WHITE) | 0]!;
    }
  }
  return { width, height, bands, white: WHITE, data };
}
