/** The seam between the picture pipeline and whatever runs the graphs. */
import type { Size } from '../image/raster.ts';
import type { Model, Role } from './catalogue.ts';

/** Planar float samples in 0..1. */
export interface Tile extends Size {
  data: Float32Array;
}

export interface Task {
  model: Model;
  role: Role;
  tile: Tile;
  /** For a graph that is `profiled`. */
  profile?: Float32Array | undefined;
  /** The picture has more than 8 bits, which fp16 would lose. */
  precise: boolean;
}

export interface TileRunner {
  /** Returns the output's planes. Throws TileTooLarge after it has lowered `tileSide`. */
  run(task: Task, signal?: AbortSignal): Promise<Float32Array>;
  tileSide(model: Model, role: Role): number;
}

export class TileTooLarge extends Error {}
