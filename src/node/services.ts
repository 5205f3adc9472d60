/** What Node supplies to the core: the models' files, the codecs and an ONNX runtime. */
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gitBlobId } from '../checkpoints/published.ts';
import { checkCheckpointSize } from '../checkpoints/pth.ts';
import { checkpointModel, readJson, unpack, type ModelStore } from '../checkpoints/weights.ts';
import type { Catalogue } from '../denoise/catalogue.ts';
import type { Services } from '../denoise/file.ts';
import { Supervisor } from '../denoise/supervisor.ts';
import { naming } from '../errors.ts';
import { readWithin } from './disk.ts';
import { files } from './files.ts';
import { platformFor, type BackendChoice } from './runtimes.ts';

/** The built app. This file is bundled into `lib/`, beside it. */
export const APP: string = fileURLToPath(new URL(/* @vite-ignore */ '../dist/', import.meta.url));

export interface NodeServices extends Services<Uint8Array> {
  runner: Supervisor;
  /** Adds it to `models`, and returns its id. */
  addCheckpoint(path: string): Promise<string>;
}

/** `notify` hears of faults that were put right. */
export async function openServices(
  backend: BackendChoice,
  notify: (notice: string) => void,
  folder: string = join(APP, 'models'),
): Promise<NodeServices> {
  const added = new Map<string, Uint8Array>();
  const store: ModelStore = {
    file: (name) => readFile(join(folder, name)),
    checkpoint: async (id) => added.get(id),
  };
  const { models, architectures } = await readJson<Catalogue>(store.file, 'catalogue.json');
  const runner = new Supervisor(platformFor(backend, store, notify));
  async function addCheckpoint(path: string): Promise<string> {
    const bytes = await readWithin(path, checkCheckpointSize);
    const id = await gitBlobId(bytes);
    if (added.has(id)) return id;
    const { architecture } = await naming(path, () => unpack(bytes, architectures, store.file));
    added.set(id, bytes);
    models.push(checkpointModel(architecture, id, basename(path)));
    return id;
  }
  return { runner, models, files, addCheckpoint };
}
