/** Makes a photo's file, once, for whoever asks first: the plan, or the user's Download. */
import { naming } from '../../errors.ts';
import { outputName, planSave, type OutputFormat } from '../../image/formats.ts';
import { callWorker } from '../worker.ts';
import { keysOf, recipeOf } from './choices.ts';
import { outputOf, type Photo } from './photo.ts';
import { updateAll } from './store.ts';

const underWay = new Map<string, { blob: Promise<Blob>; stop: AbortController; asked: boolean }>();

/** Without a `signal` it is the user who asks, and then nothing aborts it. */
export async function encode(photo: Photo, signal?: AbortSignal): Promise<Blob> {
  const made = outputOf(photo);
  if (made) return made;
  const { id, path, choices, facts } = photo;
  const key = keysOf(choices).file;
  if (!underWay.has(id + key)) {
    const stop = new AbortController();
    const blob = naming(path, () =>
      callWorker((api) => api.photos.save(id, recipeOf(choices, facts!), stop.signal)),
    ).finally(() => underWay.delete(id + key));
    underWay.set(id + key, { blob, stop, asked: false });
  }
  const job = underWay.get(id + key)!;
  job.asked ||= !signal;
  signal?.addEventListener('abort', () => job.asked || job.stop.abort());
  const blob = await job.blob;
  updateAll((now) => now.id === id && !outputOf(now) && { output: { key, blob } });
  return blob;
}

export const formatOf = ({ facts, choices }: Photo): OutputFormat =>
  planSave(facts!, recipeOf(choices, facts!).options).format;

export const fileNameOf = (photo: Photo): string => outputName(photo.file.name, formatOf(photo));

/** With the folders that it came in. Nothing in it may lead out of the folder that it is saved in. */
export const pathOf = (photo: Photo): string =>
  outputName(
    photo.path.replace(/[\\:\p{Cc}]/gu, '_').replace(/(^|\/)\.\.(?=\/)|^\//g, '$1_'),
    formatOf(photo),
  );
