/** The page's link to the studio worker, and what it says of the back end and the models. */
import { proxy, type Remote } from 'comlink';
import { create } from 'zustand';
import { DEFAULT_MODEL, type Model } from '../denoise/catalogue.ts';
import type { DisplaySpace } from '../image/display.ts';
import type { BackendStatus } from '../worker/backend.ts';
import { Link } from '../worker/link.ts';
import type { StudioApi } from '../worker/studio.worker.ts';
import { report, tell } from './messages.ts';
import { usePreferences } from './preferences.ts';

export const useStudio = create<{
  models: Model[];
  backend?: BackendStatus;
  /** Rises when the worker has been replaced, and holds no pictures any more. */
  generation: number;
}>(() => ({ models: [], generation: 0 }));

const MOST_RESTARTS = 3;

function widestSpace(): DisplaySpace {
  const context = document.createElement('canvas').getContext('2d', { colorSpace: 'display-p3' });
  const canvasHasIt = context?.getContextAttributes?.().colorSpace === 'display-p3';
  return canvasHasIt && matchMedia('(color-gamut: p3)').matches ? 'display-p3' : 'srgb';
}
export const DISPLAY_SPACE: DisplaySpace = widestSpace();

let link: Link<StudioApi> | undefined;
let ready: Promise<unknown> | undefined;

function onStatus(backend: BackendStatus): void {
  useStudio.setState({ backend });
  if (backend.notice) tell(backend.notice);
}

const configure = (api: Remote<StudioApi>): Promise<void> =>
  api.configure(usePreferences.getState().backend, DISPLAY_SPACE, proxy(onStatus));

export const loadModels = async (api: Remote<StudioApi>): Promise<void> =>
  useStudio.setState({ models: await api.loadModels() });

function onDeath(): void {
  const { generation } = useStudio.getState();
  if (generation >= MOST_RESTARTS) return tell('Degrain keeps stopping. Reload the page.', 'error');
  link = ready = undefined;
  tell('A worker stopped. Degrain restarted it and went on.');
  useStudio.setState({ generation: generation + 1 });
}

/** Calls the studio, starting it if need be. Calls arrive in the order in which they are made. */
export async function studio<T>(use: (api: Remote<StudioApi>) => Promise<T>): Promise<T> {
  const mine = (link ??= new Link(
    new Worker(new URL('../worker/studio.worker.ts', import.meta.url), { type: 'module' }),
    onDeath,
  ));
  try {
    await (ready ??= mine.call((api) => Promise.all([configure(api), loadModels(api)]))).catch(
      (error: unknown) => {
        ready = undefined;
        throw error;
      },
    );
    return await mine.call(use);
  } catch (error) {
    // Whoever asked starts again when the generation changes.
    throw mine === link ? error : new DOMException('The worker was replaced.', 'AbortError');
  }
}

/** Calls the studio, and tells it to stop if the signal aborts first. */
export async function cancellable<T>(
  signal: AbortSignal,
  use: (api: Remote<StudioApi>) => Promise<T>,
  stop: (api: Remote<StudioApi>) => Promise<void>,
): Promise<T> {
  signal.throwIfAborted();
  const finished = new AbortController();
  signal.addEventListener('abort', () => studio(stop).catch(report), finished);
  return studio(use).finally(() => finished.abort());
}

export function warmUp(): void {
  studio((api) => api.warm({ model: DEFAULT_MODEL })).catch(report);
}

usePreferences.subscribe(({ backend }, before) => {
  if (backend !== before.backend && link) ready = link.call(configure);
});
