/** Colour scales for maps. The renderer and the legends share them. */

export const PALETTES = {
  /** Dark to light, so that it also reads without colour vision. */
  rising: ['#14113d', '#4b2a86', '#a2377f', '#e3604f', '#f7b13f', '#fbf6b4'],
  signed: ['#16408f', '#6ba3d6', '#f2f2f2', '#e8965c', '#96230f'],
};

export interface Scale {
  palette: keyof typeof PALETTES;
  low: number;
  high: number;
  /** What a stored value is multiplied by to give the unit of `low` and `high`. */
  factor: number;
  label: string;
}

export const sigmaScale = (high: number): Scale => ({
  palette: 'rising',
  low: 0,
  high,
  factor: 255,
  label: 'Noise level σ',
});

/** 256 colours, three bytes each. */
export function coloursOf(palette: Scale['palette']): Uint8ClampedArray {
  const stops = PALETTES[palette].map((hex) => parseInt(hex.slice(1), 16));
  return Uint8ClampedArray.from({ length: 256 * 3 }, (_, i) => {
    const at = (Math.floor(i / 3) / 255) * (stops.length - 1);
    const channel = (stop: number): number => (stops[stop]! >> (16 - 8 * (i % 3))) & 255;
    return channel(Math.floor(at)) * (1 - (at % 1)) + channel(Math.ceil(at)) * (at % 1);
  });
}
