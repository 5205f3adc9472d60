/** The checkpoints that a user has added, kept in IndexedDB. */
import { createStore, del, entries, get, set } from 'idb-keyval';
import { gitBlobId } from '../checkpoints/download.ts';
import { checkCheckpointSize } from '../checkpoints/pth.ts';
import { checkpointModel, readJson, unpack } from '../checkpoints/weights.ts';
import type { Catalogue, Model } from '../denoise/catalogue.ts';
import { naming, Refusal } from '../errors.ts';
import { madeUpWeights } from '../experiment/benchmark.ts';
import { modelFile } from './assets.ts';

/** Keyed by git blob id. The file is kept as it came, so that it outlives any change of graph. */
interface Stored {
  version: 1;
  name: string;
  architecture: string;
  file: Blob;
}

const store = createStore('degrain', 'checkpoints');
let loaded: Catalogue | undefined;

export const catalogue = async (): Promise<Catalogue> =>
  (loaded ??= await readJson<Catalogue>(modelFile, 'catalogue.json'));

export async function allModels(): Promise<Model[]> {
  const { models, architectures } = await catalogue();
  // A browser that blocks storage still has the shipped models.
  const stored = await entries<string, Stored>(store).catch(() => []);
  const added = stored.flatMap(([id, entry]) =>
    architectures
      .filter((a) => a.id === entry.architecture)
      .map((a) => checkpointModel(a, id, entry.name)),
  );
  return [...models, ...added];
}

/** Returns the new model's id. */
export function addCheckpoint(file: File): Promise<string> {
  return naming(file.name, async () => {
    checkCheckpointSize(file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const { architecture } = await unpack(bytes, (await catalogue()).architectures, modelFile);
    const id = await gitBlobId(bytes);
    const entry: Stored = {
      version: 1,
      name: file.name,
      architecture: architecture.id,
      file: new Blob([bytes]),
    };
    await set(id, entry, store).catch((error: Error | null) => {
      throw error?.name === 'QuotaExceededError'
        ? new Refusal(
            "the browser's storage is full, so it was not added. Remove a model or free some disk space.",
          )
        : new Refusal(`the browser would not store it (${error?.message}).`);
    });
    return id;
  });
}

export const removeCheckpoint = (id: string): Promise<void> => del(id, store);

export async function weightsOf(model: Model): Promise<Uint8Array> {
  if (model.madeUp) return madeUpWeights(model);
  if (!model.layout) return modelFile(model.weights);
  const entry = await get<Stored>(model.id, store);
  if (!entry) throw new Refusal(`${model.name} has been removed.`);
  return (await unpack(new Uint8Array(await entry.file.arrayBuffer()), [model], modelFile)).weights;
}
