/** Takes a picture through a graph tile by tile, nearest to the viewer's attention first. */
import { around, whole, type Point, type Rect, type Size } from '../image/raster.ts';
import type { Model, Role } from './catalogue.ts';
import { TileTooLarge, type TileRunner } from './runner.ts';
import { planTiles, type Extent, type Placement } from './tiles.ts';

export interface Progress {
  /** From 0 to 1. */
  done: number;
  secondsLeft: number;
}

export interface Watcher {
  signal?: AbortSignal | undefined;
  /** Called after each tile has been written. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Where the user is looking. With it, a small region there is done before the rest. */
  focus?: (() => Point | undefined) | undefined;
}

const FIRST_LOOK = 512;
/** One tile is prepared and stitched while another is in the network. */
const LANES = 2;

const area = ({ width, height }: Size): number => width * height;
const distance = (rect: Rect, { x, y }: Point): number =>
  Math.hypot(
    Math.max(rect.x - x, x - rect.x - rect.width, 0),
    Math.max(rect.y - y, y - rect.y - rect.height, 0),
  );

export async function forEachTile(
  runner: TileRunner,
  model: Model,
  role: Role,
  picture: Extent,
  { signal, onProgress, focus }: Watcher,
  work: (placement: Placement) => Promise<void>,
): Promise<void> {
  let side = 0;
  const plan = (rect: Rect): Placement[] =>
    planTiles(picture, rect, (side = runner.tileSide(model, role)), model.graphs[role]!);
  const cost = (tiles: Placement[]): number =>
    tiles.reduce((sum, { window }) => sum + area(window), 0);
  const start = performance.now();
  let [spent, left] = [0, 0];

  /** A GPU seems slow while shaders compile. Once it is warm, larger tiles may repay a new start. */
  function planAgain(waiting: Placement[], rect: Rect): void {
    if (runner.tileSide(model, role) <= side) return;
    const larger = plan(rect);
    const saved = cost(waiting) - cost(larger);
    if (saved <= 0) return;
    waiting.splice(0, Infinity, ...larger);
    left -= saved;
  }

  async function lane(waiting: Placement[], rect: Rect): Promise<void> {
    while (waiting.length > 0) {
      signal?.throwIfAborted();
      const point = focus?.();
      if (point) waiting.sort((a, b) => distance(a.core, point) - distance(b.core, point));
      const tile = waiting.shift()!;
      try {
        await work(tile);
        signal?.throwIfAborted();
      } catch (error) {
        if (!(error instanceof TileTooLarge)) {
          waiting.length = 0;
          throw error;
        }
        const smaller = plan(tile.core);
        waiting.unshift(...smaller);
        left += cost(smaller) - cost([tile]);
        continue;
      }
      spent += area(tile.window);
      left -= area(tile.window);
      planAgain(waiting, rect);
      const secondsLeft = ((performance.now() - start) / 1000) * (left / spent);
      onProgress?.({ done: spent / (spent + left), secondsLeft });
    }
  }

  if (focus && area(picture) > 6 * FIRST_LOOK ** 2) {
    const look = around(picture, FIRST_LOOK, focus());
    const first = plan(look);
    left = cost(first) + cost(plan(whole(picture)));
    await lane(first, look);
  }
  // Planned after the first look, which has measured the GPU.
  const tiles = plan(whole(picture));
  left = cost(tiles);
  await Promise.all(Array.from({ length: LANES }, () => lane(tiles, whole(picture))));
}
