/** What Node supplies to the core: the models' files, the codecs and an ONNX runtime. */
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gitBlobId } from '../checkpoints/published.ts';
import { checkCheckpointSize } from '../checkpoints/pth.ts';
import { checkpointModel, readJson, unpack, type ModelStore } from '../checkpoints/weights.ts';
import { OnnxBackend, type OnnxRuntime } from '../denoise/backend.ts';
import type { Catalogue } from '../denoise/catalogue.ts';
import type { Services } from '../denoise/file.ts';
import { Supervisor } from '../denoise/supervisor.ts';
import { DegrainError, naming } from '../errors.ts';
import { readWithin } from './disk.ts';
import { files } from './files.ts';

/** The built app. This file is bundled into `lib/`, beside it. */
export const APP: string = fileURLToPath(new URL(/* @vite-ignore */ '../dist/', import.meta.url));

export const BACKENDS = ['auto', 'native', 'wasm'] as const;
export type BackendChoice = (typeof BACKENDS)[number];

async function startBackend(choice: BackendChoice, store: ModelStore): Promise<OnnxBackend> {
  if (choice !== 'wasm') {
    // It is read as the runtime loads. Otherwise it reports to Microsoft, and keeps an id on disk.
    process.env['ORT_DISABLE_TELEMETRY'] = '1';
    const native = await import('onnxruntime-node').catch(() => undefined);
    if (native)
      return new OnnxBackend(native.default as OnnxRuntime, store, {
        intraOpNumThreads: availableParallelism(),
        // Planning memory ahead takes 130 MB more, and saves no time on tiles this large.
        enableMemPattern: false,
      });
    if (choice === 'native')
      throw new DegrainError('settings', 'onnxruntime-node is not installed.');
  }
  const web = await import('onnxruntime-web');
  web.env.wasm.numThreads = availableParallelism();
  return new OnnxBackend(web, store);
}

export interface NodeServices extends Services<Uint8Array> {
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
  const runner = new Supervisor({
    start: () => startBackend(backend, store),
    report: (_, notice) => notice && notify(notice),
  });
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
