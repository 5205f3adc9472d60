/** The page's end of the pictures worker, and what it says of the back end and the models. */
import { proxy, type Remote } from 'comlink';
import { create } from 'zustand';
import { DEFAULT_MODEL, type Architecture, type Model } from '../denoise/catalogue.ts';
import { Connection } from '../worker/connection.ts';
import type { BackendStatus } from '../worker/network.ts';
import type { LayerName, PicturesApi } from '../worker/pictures.worker.ts';
import type { Frame } from '../view/render.ts';
import { DISPLAY_SPACE, IS_HANDHELD } from './device.ts';
import { report, tell } from './messages.ts';
import { usePreferences } from './preferences.ts';

export const useWorker = create<{
  models: Model[];
  architectures: Architecture[];
  backend?: BackendStatus;
  /** Rises when the worker has been replaced, and holds no pictures any more. */
  generation: number;
}>(() => ({ models: [], architectures: [], generation: 0 }));

const MOST_RESTARTS = 3;

let connection: Connection<PicturesApi> | undefined;
let ready: Promise<unknown> | undefined;

function onStatus(backend: BackendStatus): void {
  useWorker.setState({ backend });
  if (backend.notice) tell(backend.notice);
}

const configure = (api: Remote<PicturesApi>): Promise<void> =>
  api.configure(usePreferences.getState().backend, DISPLAY_SPACE, IS_HANDHELD, proxy(onStatus));

export const loadModels = async (api: Remote<PicturesApi>): Promise<void> =>
  useWorker.setState(await api.loadModels());

function onDeath(): void {
  const { generation } = useWorker.getState();
  if (generation >= MOST_RESTARTS) return tell('Degrain keeps stopping. Reload the page.', 'error');
  connection = ready = undefined;
  tell('A worker stopped. Degrain restarted it and went on.');
  useWorker.setState({ generation: generation + 1 });
}

/** Calls the worker, starting it if need be. Calls arrive in the order in which they are made. */
export async function callWorker<T>(use: (api: Remote<PicturesApi>) => Promise<T>): Promise<T> {
  const mine = (connection ??= new Connection(
    new Worker(new URL('../worker/pictures.worker.ts', import.meta.url), { type: 'module' }),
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
    throw mine === connection ? error : new DOMException('The worker was replaced.', 'AbortError');
  }
}

/** For a call that sends news. That comes by another channel than the answer, and may be too late. */
export function follow<News, T>(
  signal: AbortSignal,
  onNews: (news: News) => void,
  use: (api: Remote<PicturesApi>, tell: (news: News) => void) => Promise<T>,
): Promise<T> {
  let answered = false;
  const listener = proxy((news: News) => void (answered || signal.aborted || onNews(news)));
  return callWorker((api) => use(api, listener)).finally(() => (answered = true));
}

export const drawLayer = (layer: LayerName, frame: Frame): Promise<ImageBitmap | undefined> =>
  callWorker((api) => api.draw(layer, frame));

export const warmUp = (): Promise<void> =>
  callWorker((api) => api.warm({ model: DEFAULT_MODEL })).catch(report);

usePreferences.subscribe(({ backend }, before) => {
  if (backend !== before.backend && connection) ready = connection.call(configure);
});
