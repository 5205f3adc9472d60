/** Cuts an area into tiles that overlap enough to leave no seam. */
import { clamp, type Rect, type Size } from '../image/raster.ts';
import type { Graph } from './catalogue.ts';

export interface Placement {
  /** What the network sees. It may reach a little past the right and bottom edges. */
  window: Rect;
  /** The part of the picture that this tile supplies. */
  core: Rect;
}

type Needs = Pick<Graph, 'halo' | 'multiple'>;

interface Span {
  windowStart: number;
  window: number;
  coreStart: number;
  core: number;
}

/** Equal windows that start on multiples, so that every tile has the whole picture's phase. */
function spans(length: number, start: number, extent: number, side: number, needs: Needs): Span[] {
  const { halo, multiple } = needs;
  const up = (value: number): number => Math.ceil(value / multiple) * multiple;
  const first = Math.max(0, Math.floor(start / multiple) * multiple - halo);
  const total = Math.min(up(length), up(start + extent) + halo) - first;
  const count = Math.max(1, Math.ceil((total - 2 * halo) / (side - 2 * halo)));
  const window = count === 1 ? total : up((total - 2 * halo) / count) + 2 * halo;
  const step = window - 2 * halo;
  const boundary = (i: number): number =>
    i === 0
      ? start
      : i === count
        ? start + extent
        : clamp(first + halo + i * step, start, start + extent);
  return Array.from({ length: count }, (_, i) => ({
    windowStart: first + (i === 0 ? 0 : Math.min(i * step, total - window)),
    window,
    coreStart: boundary(i),
    core: boundary(i + 1) - boundary(i),
  })).filter(({ core }) => core > 0);
}

export function planTiles(picture: Size, area: Rect, side: number, needs: Needs): Placement[] {
  const columns = spans(picture.width, area.x, area.width, side, needs);
  return spans(picture.height, area.y, area.height, side, needs).flatMap((row) =>
    columns.map((column) => ({
      window: {
        x: column.windowStart,
        y: row.windowStart,
        width: column.window,
        height: row.window,
      },
      core: { x: column.coreStart, y: row.coreStart, width: column.core, height: row.core },
    })),
  );
}
