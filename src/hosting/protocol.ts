/** What the page and the service worker say to each other. */

export type Question = 'store' | 'update';
export type Answer = { stored: number; trouble?: string } | { refused: true };

export const SHARED_CACHE = 'degrain-shared';

export interface AppFile {
  url: string;
  /** A Subresource Integrity hash. */
  integrity: string;
  bytes: number;
  /** Needed for the first screen. */
  shell: boolean;
}
