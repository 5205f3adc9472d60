/** Adding and removing checkpoints. */
import { create } from 'zustand';
import type { Published } from '../checkpoints/published.ts';
import { naming } from '../errors.ts';
import { download } from './download.ts';
import { keepStorage } from './offline.ts';
import { useRoute } from './route.ts';
import { loadModels, callWorker } from './worker.ts';

/** By git blob id: the bytes received so far, and how to stop. */
export const useDownloads = create<
  Record<string, { received: number; stop: AbortController } | undefined>
>(() => ({}));

export async function addModel(file: File): Promise<void> {
  await callWorker((api) => api.addCheckpoint(file));
  await callWorker(loadModels);
  useRoute.setState({ dialog: 'models' });
  keepStorage();
}

export async function removeModel(id: string): Promise<void> {
  await callWorker((api) => api.removeCheckpoint(id));
  await callWorker(loadModels);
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
