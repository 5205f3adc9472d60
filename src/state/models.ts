/** Adding, removing and choosing models. */
import { create } from 'zustand';
import { PUBLISHED, type Published } from '../checkpoints/published.ts';
import { findModel, type Model } from '../denoise/catalogue.ts';
import { naming } from '../errors.ts';
import { missingFrom, modelFor, SLOTS } from '../experiment/experiment.ts';
import { download } from './download.ts';
import { dismissErrors, tell } from './messages.ts';
import { keepStorage } from './offline.ts';
import { change, usePlayground } from './playground.ts';
import { useRoute } from './route.ts';
import { callWorker, loadModels, useWorker } from './worker.ts';
import { chooseModelForAll, useWorkspace, viewedPhoto } from './workspace/store.ts';

/** By git blob id: the bytes received so far, and how to stop. */
export const useDownloads = create<
  Record<string, { received: number; stop: AbortController } | undefined>
>(() => ({}));

export const kindOf = ({ family, channels }: Model): string =>
  `paper-size ${family === 'vdn' ? 'VDN' : 'DeamNet'} for ${channels === 1 ? 'grey' : 'colour'} pictures`;

export async function addModel(file: File): Promise<void> {
  const id = await callWorker((api) => api.addCheckpoint(file));
  await reloadModels();
  const model = findModel(useWorker.getState().models, id);
  dismissErrors();
  tell(`Added ${model.name}: ${kindOf(model)}.`);
  useRoute.setState({ dialog: 'models' });
  keepStorage();
}

const removedNames = new Map<string, string>();

export const nameOfMissing = (id: string): string =>
  PUBLISHED.find(({ blob }) => blob === id)?.name ??
  removedNames.get(id) ??
  `a model with the id ${id.length === 40 ? id.slice(0, 7) : id}`;

/** On the screen that is showing. */
export function useIsInUse({ id }: Model): boolean {
  const [screen, setup] = [
    useRoute((state) => state.screen),
    usePlayground((state) => state.setup),
  ];
  const models = useWorker((state) => state.models);
  const ofPhoto = useWorkspace((state) => (viewedPhoto(state)?.choices ?? state).model);
  if (screen !== 'playground') return id === ofPhoto;
  const missing = missingFrom(setup, models);
  return SLOTS.some((slot) => !missing.includes(slot) && modelFor(slot, setup, models).id === id);
}

export function putToUse({ id, family }: Model): void {
  if (useRoute.getState().screen === 'playground') change({ [family]: id });
  else chooseModelForAll(id);
}

export const reloadModels = (): Promise<void> => callWorker(loadModels);

export async function removeModel({ id, name }: Model): Promise<void> {
  removedNames.set(id, name);
  await callWorker((api) => api.removeCheckpoint(id));
  await reloadModels();
}

export const speedOf = (id: string): Promise<number> => callWorker((api) => api.macPerSecond(id));

export async function getPublished(published: Published): Promise<void> {
  const stop = new AbortController();
  const onProgress = (received: number): void =>
    useDownloads.setState({ [published.blob]: { received, stop } });
  onProgress(0);
  try {
    const bytes = await naming(published.name, () => download(published, onProgress, stop.signal));
    await addModel(new File([bytes], published.name));
  } finally {
    useDownloads.setState({ [published.blob]: undefined });
  }
}
