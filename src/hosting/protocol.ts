/** What the page and the service worker say to each other. */

/** A page asks the next version's worker too, so `alone` and `update` must keep their meaning. */
export type Question = 'alone' | 'update' | { store: string[] };
export type Answer = Stock | { alone: boolean };

export const BASE = 'base';

export interface Stock {
  /** The share that is stored of the bytes that are wanted. */
  stored: number;
  /** The parts that are whole. Files that have none count as `BASE`. */
  parts: string[];
  trouble?: string | undefined;
}

/** The part that runs networks on WebGPU. With JSPI it is a third smaller. */
export const gpuRuntime = (): 'jspi' | 'asyncify' =>
  'Suspending' in WebAssembly ? 'jspi' : 'asyncify';

export const SHARED_CACHE = 'degrain-shared';

export interface AppFile {
  url: string;
  /** A Subresource Integrity hash. */
  integrity: string;
  bytes: number;
  /** Needed for the first screen. */
  shell: boolean;
  /** Set on what is stored only once it has been used or asked for: a model's id, or a runtime. */
  part?: string | undefined;
}
