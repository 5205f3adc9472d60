/** The shape of `models/catalogue.json`, which the export writes, and choices among its models. */
import { DegrainError } from '../errors.ts';

export interface Graph {
  file: string;
  /** The same graph, computing in fp16. */
  half?: string;
  /** The same graph with most of its work in 8-bit integers, for a CPU. */
  int8?: string;
  inputs: number;
  outputs: number;
  /** Each side of the input must be a multiple of this. */
  multiple: number;
  /** The context that a tile needs on each side, in pixels. */
  halo: number;
  /** Input pixels along a side for each output pixel. */
  stride: number;
  /** Multiply-adds a pixel. */
  mac: number;
  /** Bytes a pixel in the graph's largest tensor. */
  memory: number;
  /** It takes the picture's noise profile as a second input. */
  profiled?: boolean;
}

export type Role = 'denoise' | `stages${number}` | 'inspect' | 'sigma' | 'profile';

export interface Network {
  id: string;
  family: 'deamnet' | 'vdn';
  channels: number;
  /** The name by which the graphs refer to their file of weights. */
  weights: string;
  bytes: number;
  graphs: { denoise: Graph } & Partial<Record<Role, Graph>>;
}

/** A paper-size network, which ships without weights. */
export interface Architecture extends Network {
  layout: string;
}

/** Where a model's weights come from. A benchmark's paper-size contenders have random ones. */
export type Origin =
  { kind: 'shipped' } | { kind: 'checkpoint'; architecture: Architecture } | { kind: 'random' };

export interface Model extends Network {
  name: string;
  /** What it was trained for. Unknown for a user's own checkpoint. */
  noise?: 'photo' | 'gaussian' | undefined;
  /** The model whose S-Net estimates the noise level for this one. */
  estimator: string;
  /** The same network with weights of its own, which takes this one's place on grey pictures. */
  grey?: Model;
  /** Takes the place of every model that has this one as its estimator, on a Bayer mosaic. */
  mosaic?: Model;
  /** The page stores it for offline use only once it has been used or asked for. */
  onDemand?: boolean;
  /** It does better than the default on photos, so the page offers the two as Fast and Best. */
  best?: boolean;
  origin: Origin;
}

export interface Catalogue {
  models: Model[];
  architectures: Architecture[];
  /** Paper-size DeamNet without our folding, for the benchmark. */
  baseline: Architecture;
}

export const DEFAULT_MODEL = 'vdn-photo';
export const STAGES = 4;

export const isShipped = (model: Model): boolean => model.origin.kind === 'shipped';
export const takesSigma = (model: Network): boolean => model.graphs.denoise.inputs > model.channels;
/** Whether anything that the user says of the noise reaches the network. */
export const takesLevel = (model: Network): boolean =>
  takesSigma(model) || 'profile' in model.graphs;
export const takesStages = (model: Network): boolean => 'stages1' in model.graphs;

export const roleFor = (model: Network, stages = STAGES): Role =>
  `stages${stages}` in model.graphs ? `stages${stages}` : 'denoise';

export function findModel(models: Model[], id: string): Model {
  const model = models.find((candidate) => candidate.id === id);
  if (model) return model;
  throw new DegrainError(
    'settings',
    `There is no model "${id}". Choose from ${models.map((m) => m.id).join(', ')}.`,
  );
}
