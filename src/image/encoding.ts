/**
 * The photo models learned on pictures that span 0..1 with a screen's gamma. Any other picture is
 * brought there by a curve of its own, and taken back through the same curve.
 */
import { clamp, colourBands, hasAlpha, type Encoding, type Raster } from './raster.ts';

export type Curve = (value: number) => number;

const SAMPLED_PIXELS = 30_000;
/** The power of sRGB's curve, nearly, and ever stronger ones for pictures that it leaves dark. */
const POWERS = [0.43, 0.37, 0.31, 0.25, 0.2, 0.15];
const DARKEST_MEDIAN = 0.22;

/** From a sample to 0..1. What lies outside the encoding's range is clipped. */
export function encoder({ black, top, toe, power }: Encoding): Curve {
  const full = (1 + (top - black) / toe) ** power - 1;
  if (power === 1) return (sample) => (clamp(sample, black, top) - black) / (top - black);
  return (sample) => ((1 + (clamp(sample, black, top) - black) / toe) ** power - 1) / full;
}

export function decoder({ black, top, toe, power }: Encoding): Curve {
  const full = (1 + (top - black) / toe) ** power - 1;
  if (power === 1) return (value) => black + value * (top - black);
  return (value) => black + toe * (Math.max(1 + value * full, 0) ** (1 / power) - 1);
}

const STEPS = 16_384;

/** The same curve, to within a hundredth of a 16-bit level from 0 to 1, and much faster there. */
export function tabulated(curve: Curve): Curve {
  const table = new Float64Array(STEPS + 1).map((_, i) => curve(i / STEPS));
  return (value) => {
    if (!(value >= 0 && value < 1)) return curve(value);
    const step = (value * STEPS) | 0;
    return table[step]! + (value * STEPS - step) * (table[step + 1]! - table[step]!);
  };
}

/** The largest visible sample, and a sorted selection of all. */
function survey(raster: Raster): { largest: number; sorted: Float32Array } {
  const { data, bands } = raster;
  const [colours, alpha] = [colourBands(raster), hasAlpha(raster)];
  const step = Math.ceil(data.length / bands / SAMPLED_PIXELS) | 1;
  const chosen = [];
  let largest = -Infinity;
  for (let at = 0, wait = 0; at < data.length; at += bands) {
    if (alpha && data[at + colours] === 0) continue;
    for (let c = 0; c < colours; c++) if (data[at + c]! > largest) largest = data[at + c]!;
    if (wait-- > 0) continue;
    chosen.push(...data.subarray(at, at + colours));
    wait = step - 1;
  }
  return { largest, sorted: Float32Array.from(chosen).toSorted() };
}

/**
 * Nothing where the picture can be taken as it is. `tagged` says that it is in linear light, and
 * `zero` is the sample value of no light.
 */
export function encodingOf(raster: Raster, tagged: boolean, zero = 0): Encoding | undefined {
  const { data, white } = raster;
  // Stretching 8 bits would turn their steps into contours.
  if (data instanceof Uint8Array && !tagged) return undefined;
  const { largest, sorted } = survey(raster);
  const quantile = (share: number): number => sorted[Math.floor(sorted.length * share)] ?? 0;
  const [black, high] = [Math.min(zero, quantile(0.001)), quantile(0.999)];
  // Of what is not black, so that a frame or an empty corner doesn't count.
  const lit = sorted.filter((value) => value > black && value !== zero);
  const median = lit[lit.length >> 1];
  if (median === undefined) return undefined;

  // Floats often come without a profile. Linear light shows in highlights far above the rest.
  const skew = (median - black) / (high - black);
  const linear =
    tagged || (data instanceof Float32Array && skew < (high > 2 * white ? 0.08 : 0.02));
  // A few stray values must not flatten all the others.
  const top = Math.min(largest, Math.max(white, (linear ? 16 : 1.25) * high));
  if (!linear) {
    const fills = black === 0 && top >= 0.75 * white && top <= white;
    return fills ? undefined : { black, top, toe: top - black, power: 1 };
  }
  const toe = Math.min(0.15 * (median - black), 0.004 * (top - black));
  const curves = POWERS.map((power) => ({ black, top, toe, power }));
  return curves.find((curve) => encoder(curve)(median) >= DARKEST_MEDIAN) ?? curves.at(-1);
}
