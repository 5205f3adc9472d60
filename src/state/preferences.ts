/** Choices that last from one visit to the next. The stored format is in docs/offline.md. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { validPresets, type Preset } from './workspace/presets.ts';

export const THEMES = ['system', 'light', 'dark'] as const;
export const BACKENDS = ['auto', 'webgpu', 'wasm'] as const;
const LAYOUTS = ['split', 'side'] as const;

export interface Preferences {
  theme: (typeof THEMES)[number];
  backend: (typeof BACKENDS)[number];
  layout: (typeof LAYOUTS)[number];
  removeLocation: boolean;
  presets: Preset[];
}

function valid(stored: unknown): Preferences {
  const { theme, backend, layout, removeLocation, presets } = (stored ?? {}) as Record<
    string,
    unknown
  >;
  return {
    theme: THEMES.find((known) => known === theme) ?? 'system',
    backend: BACKENDS.find((known) => known === backend) ?? 'auto',
    layout: LAYOUTS.find((known) => known === layout) ?? 'split',
    removeLocation: removeLocation === true,
    presets: validPresets(presets),
  };
}

const KEY = 'degrain-settings';

export const usePreferences = create<Preferences>()(
  persist(() => valid({}), { name: KEY, version: 2, migrate: valid, merge: valid }),
);

// `persist` is absent in a browser that blocks storage.
const reload = (): unknown => usePreferences.persist?.rehydrate();

/** All settings are stored together, so those of other tabs are taken in first. */
export function prefer(
  change: Partial<Preferences> | ((now: Preferences) => Partial<Preferences>),
): void {
  reload();
  usePreferences.setState(change);
}

addEventListener('storage', ({ key }) => key === KEY && reload());
// A page that was frozen in the history has missed those events.
addEventListener('pageshow', reload);
