/** Fast and Best: how long each would take, and the one that isn't chosen, for comparing. */
import { useEffect, useState } from 'react';
import { DEFAULT_MODEL } from '../../denoise/catalogue.ts';
import type { Progress } from '../../denoise/schedule.ts';
import { useMeasured } from '../measured.ts';
import { report } from '../messages.ts';
import { callWorker, follow, useWorker } from '../worker.ts';
import { fitted, settingsOf } from './choices.ts';
import type { Photo } from './photo.ts';

export const qualityOf = (model: string): string => (model === DEFAULT_MODEL ? 'Fast' : 'Best');

/** The ids of Fast and Best, or none where this photo has no such choice. */
export function useQualities({ facts }: Photo): string[] {
  const best = useWorker(({ models }) => models.find((model) => model.best)?.id);
  return best && !facts?.isMosaic ? [DEFAULT_MODEL, best] : [];
}

export const rivalOf = (qualities: string[], { choices: { model } }: Photo): string | undefined =>
  qualities.includes(model) ? qualities.find((id) => id !== model) : undefined;

/** In seconds, from the speed that this device has shown so far. */
export function useTimes({ id, held }: Photo, models: string[]): number[] | undefined {
  const device = useWorker((state) => state.backend?.device);
  return useMeasured(held && ['times', id, models, device, held.result?.seconds], 0, () =>
    callWorker((api) =>
      Promise.all(models.map((model) => api.photos.expectedSeconds(id, { model }))),
    ),
  ).value;
}

/** Fills the photo's layer `rival` with this model's result, and gives the share that is done. */
export function useRival({ id, held, choices }: Photo, model: string | undefined): number {
  const models = useWorker((state) => state.models);
  const wanted = held && model && JSON.stringify(settingsOf(fitted({ ...choices, model }, models)));
  const [progress, setProgress] = useState({ wanted, done: 0 });
  useEffect(() => {
    if (!wanted) return undefined;
    const stop = new AbortController();
    const onProgress = ({ done }: Pick<Progress, 'done'>): void => setProgress({ wanted, done });
    follow(stop.signal, onProgress, (api, tell) =>
      api.photos.denoiseRival(id, JSON.parse(wanted), tell, stop.signal),
    ).then(() => onProgress({ done: 1 }), report);
    return () => stop.abort();
  }, [id, wanted]);
  const comparing = Boolean(wanted);
  useEffect(() => {
    if (!comparing) return undefined;
    return () => void callWorker((api) => api.photos.dropRival(id)).catch(report);
  }, [id, comparing]);
  return progress.wanted === wanted ? progress.done : 0;
}
