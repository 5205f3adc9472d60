/** Which screen is showing. It lives in the URL's fragment, so any static host will do. */
import { create } from 'zustand';

const SCREENS = ['photo', 'playground', 'benchmark'] as const;
export type Screen = (typeof SCREENS)[number];

const current = (): Screen =>
  SCREENS.find((screen) => location.hash.startsWith(`#/${screen}`)) ?? 'photo';

export const useRoute = create<{ screen: Screen; dialog?: 'models' | 'settings' | undefined }>(
  () => ({ screen: current() }),
);

addEventListener('hashchange', () => useRoute.setState({ screen: current() }));

export function go(screen: Screen): void {
  if (current() !== screen) location.hash = `#/${screen}`;
  useRoute.setState({ screen });
}
