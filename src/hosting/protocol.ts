/** What the page and the service worker say to each other. */

/** A page asks the next version's worker too, so `alone` and `update` must keep their meaning. */
export type Question = 'store' | 'alone' | 'update';
export type Answer = { stored: number; trouble?: string } | { alone: boolean };

export const SHARED_CACHE = 'degrain-shared';

export interface AppFile {
  url: string;
  /** A Subresource Integrity hash. */
  integrity: string;
  bytes: number;
  /** Needed for the first screen. */
  shell: boolean;
}
