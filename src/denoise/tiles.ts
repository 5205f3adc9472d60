/** Cuts an area into tiles that overlap enough to leave no seam. */
import { clamp, type Raster, type Rect } from '../image/raster.ts';
import type { Graph } from './catalogue.ts';

export interface Placement {
  /** What the network sees. It may reach past the picture's edges. */
  window: Rect;
  /** The part of the picture that this tile supplies. */
  core: Rect;
}

export type Extent = Pick<Raster, 'width' | 'height' | 'wraps' | 'mosaic'>;
type Needs = Pick<Graph, 'halo' | 'multiple'>;

/** A tile's side changes in steps, so that small changes of speed leave a plan alone. */
export const SIDE_STEP = 128;

/** The smallest tile that is worth running: it has a core, whatever the halo. */
export const leastSide = ({ halo }: Needs): number =>
  Math.max(2, Math.ceil((2 * halo + 64) / SIDE_STEP)) * SIDE_STEP;

interface Span {
  windowStart: number;
  window: number;
  coreStart: number;
  core: number;
}

/** Equal windows that start on multiples, so that every tile has the whole picture's phase. */
function spans(
  bounds: [number, number],
  start: number,
  extent: number,
  side: number,
  needs: Needs,
  phase = 0,
): Span[] {
  // A mosaic's windows start on red, which may lie one pixel before the picture.
  if (phase > 0)
    return spans([bounds[0], bounds[1] + phase], start + phase, extent, side, needs).map((span) =>
      Object.assign(span, {
        windowStart: span.windowStart - phase,
        coreStart: span.coreStart - phase,
      }),
    );
  const { multiple } = needs;
  const up = (value: number): number => Math.ceil(value / multiple) * multiple;
  const halo = up(needs.halo);
  const first = Math.max(bounds[0], Math.floor(start / multiple) * multiple - halo);
  const total = Math.min(up(bounds[1]), up(start + extent) + halo) - first;
  const count = Math.max(1, Math.ceil((total - 2 * halo) / Math.max(side - 2 * halo, multiple)));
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

export function planTiles(picture: Extent, area: Rect, side: number, needs: Needs): Placement[] {
  const columns = spans(
    picture.wraps ? [-Infinity, Infinity] : [0, picture.width],
    area.x,
    area.width,
    side,
    needs,
    picture.mosaic?.x,
  );
  const rows = spans([0, picture.height], area.y, area.height, side, needs, picture.mosaic?.y);
  return rows.flatMap((row) =>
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
