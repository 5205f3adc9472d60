/** Looks that are named for pictures, and the user's own. */
import { STAGES } from '../../denoise/catalogue.ts';
import { LEVEL } from '../../denoise/profile.ts';
import { AMOUNTS } from '../../denoise/strength.ts';
import { clamp } from '../../image/raster.ts';
import { MAX_SIGMA } from '../../noise/spec.ts';
import { NATURAL, type Look } from './choices.ts';

export interface Preset {
  name: string;
  look: Look;
}

export const PRESETS: Preset[] = [
  { name: 'Natural', look: NATURAL },
  { name: 'Smooth', look: { ...NATURAL, level: 180 } },
  { name: 'Keep film grain', look: { ...NATURAL, luminance: 35 } },
  { name: 'Night sky', look: { ...NATURAL, luminance: 80, detail: 60 } },
];

function validLook(stored: Record<string, unknown>): Look {
  const within = <Key extends keyof Look>(key: Key, low: number, high: number): Look[Key] => {
    const value = stored[key];
    return typeof value === 'number'
      ? (clamp(Math.round(value), low, high) as Look[Key])
      : NATURAL[key];
  };
  return {
    ...NATURAL,
    ...Object.fromEntries(AMOUNTS.map((name) => [name, within(name, 0, 100)])),
    model: String(stored['model'] ?? NATURAL.model),
    level: within('level', LEVEL.least, LEVEL.most),
    sigma: within('sigma', 0, MAX_SIGMA),
    stages: within('stages', 1, STAGES),
  };
}

/** Whatever of the stored list can be used. */
export const validPresets = (stored: unknown): Preset[] =>
  (Array.isArray(stored) ? stored : [])
    .filter((preset) => typeof preset?.name === 'string')
    .map(({ name, look }) => ({ name, look: validLook(look ?? {}) }));
