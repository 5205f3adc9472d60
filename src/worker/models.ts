/** The models: those that ship, and the checkpoints that a user has added, kept in IndexedDB. */
import { createStore, delMany, get, keys, setMany } from 'idb-keyval';
import { gitBlobId } from '../checkpoints/published.ts';
import { checkCheckpointSize } from '../checkpoints/pth.ts';
import { checkpointModel, readJson, unpack, type ModelStore } from '../checkpoints/weights.ts';
import { isShipped, type Catalogue, type Model } from '../denoise/catalogue.ts';
import { DegrainError, naming } from '../errors.ts';
import { bytesOf, modelFile } from './assets.ts';

/**
 * Keyed by git blob id. The file is kept as it came, so that it outlives any change of graph. It is
 * bytes under a key of its own: Safari's private windows store no Blob, and listing needn't read it.
 */
type Stored = { name: string; architecture: string } & (
  { version: 1; file: Blob } | { version: 2 }
);

const FILE = 'file ';

const store = createStore('degrain', 'checkpoints');
let loaded: Catalogue | undefined;

export const catalogue = async (): Promise<Catalogue> =>
  (loaded ??= await readJson<Catalogue>(modelFile, 'catalogue.json'));

async function storedEntries(): Promise<[string, Stored][]> {
  const ids = (await keys<string>(store)).filter((key) => !key.startsWith(FILE));
  return Promise.all(ids.map(async (id) => [id, (await get<Stored>(id, store))!]));
}

export async function allModels(): Promise<Model[]> {
  const { models, architectures } = await catalogue();
  // A browser that blocks storage still has the shipped models.
  const stored = await storedEntries().catch(() => []);
  const added = stored.flatMap(([id, entry]) =>
    architectures
      .filter((a) => a.id === entry.architecture)
      .map((a) => checkpointModel(a, id, entry.name)),
  );
  const all = [...models, ...added];
  const isUnique = (model: Model): boolean =>
    all.every((other) => other === model || other.name !== model.name);
  return all.map((model) =>
    isShipped(model) || isUnique(model)
      ? model
      : { ...model, name: `${model.name} (${model.id.slice(0, 7)})` },
  );
}

/** Returns the new model's id. */
export function addCheckpoint(file: File): Promise<string> {
  return naming(file.name, async () => {
    checkCheckpointSize(file.size);
    const bytes = await bytesOf(file);
    const { architecture } = await unpack(bytes, (await catalogue()).architectures, modelFile);
    const id = await gitBlobId(bytes);
    const entry: Stored = { version: 2, name: file.name, architecture: architecture.id };
    await setMany(
      [
        [id, entry],
        [FILE + id, bytes],
      ],
      store,
    ).catch((error: Error | null) => {
      throw error?.name === 'QuotaExceededError'
        ? new DegrainError(
            'storage',
            "the browser's storage is full, so it was not added. Remove a model or free some disk space.",
          )
        : new DegrainError('storage', 'the browser would not store it.', { cause: error });
    });
    return id;
  });
}

export const removeCheckpoint = (id: string): Promise<void> => delMany([id, FILE + id], store);

export const MODEL_STORE: ModelStore = {
  file: modelFile,
  async checkpoint(id) {
    const entry = await get<Stored>(id, store);
    return entry?.version === 1 ? bytesOf(entry.file) : get<Uint8Array>(FILE + id, store);
  },
};
