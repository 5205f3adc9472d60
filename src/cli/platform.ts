/** What Node supplies to the core: files, codecs and an ONNX runtime. */
import { readdir, readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import Vips from 'wasm-vips';
import { gitBlobId } from '../checkpoints/download.ts';
import { checkCheckpointSize } from '../checkpoints/pth.ts';
import { checkpointModel, readJson, unpack } from '../checkpoints/weights.ts';
import type { Catalogue, Model } from '../denoise/catalogue.ts';
import { Engine } from '../denoise/engine.ts';
import { Sessions, type ModelFiles, type Runtime } from '../denoise/sessions.ts';
import { naming, Refusal } from '../errors.ts';
import type { Lab } from '../experiment/evaluate.ts';
import { checkFileSize } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { readPicture } from '../image/read.ts';
import { isMemoryFault, startVips, type Codecs } from '../image/vips.ts';
import { throughJpeg } from '../image/write.ts';
import { onFile } from './system.ts';

export type BackendChoice = 'auto' | 'native' | 'wasm';

const require = createRequire(import.meta.url);
let started: Promise<Codecs> | undefined;

export function codecs(): Promise<Codecs> {
  return (started ??= startVips(Vips).then((vips) => ({
    vips,
    heifBinary: () => readFile(require.resolve('libheif-js/libheif-wasm/libheif.wasm')),
  })));
}

/** Codecs that run out of memory are replaced. New ones have more room, so they get one try. */
export async function withCodecs<T>(
  task: (codecs: Codecs) => T | Promise<T>,
  again = true,
): Promise<T> {
  try {
    return await task(await codecs());
  } catch (error) {
    if (!isMemoryFault(error)) throw error;
    started = undefined;
    if (!again) throw error;
    return withCodecs(task, false);
  }
}

function readWithin(path: string, check: (bytes: number) => void): Promise<Uint8Array> {
  return onFile(path, async () => {
    const info = await stat(path);
    if (info.isDirectory()) {
      await readdir(path);
      throw new Refusal('the folder holds no pictures.');
    }
    check(info.size);
    return readFile(path);
  });
}

export const readPictureFile = (path: string): Promise<Uint8Array> =>
  readWithin(path, checkFileSize);

export async function openPicture(path: string): Promise<Picture> {
  const bytes = await readPictureFile(path);
  return naming(path, () => withCodecs((loaded) => readPicture(loaded, bytes)));
}

async function startRuntime(choice: BackendChoice, files: ModelFiles): Promise<Sessions> {
  if (choice !== 'wasm') {
    // It is read as the runtime loads. Otherwise it reports to Microsoft, and keeps an id on disk.
    process.env['ORT_DISABLE_TELEMETRY'] = '1';
    const native = await import('onnxruntime-node').catch(() => undefined);
    if (native)
      return new Sessions(native.default as Runtime, files, {
        intraOpNumThreads: availableParallelism(),
        // Planning memory ahead takes 130 MB more, and saves no time on tiles this large.
        enableMemPattern: false,
      });
    if (choice === 'native') throw new Refusal('onnxruntime-node is not installed.');
  }
  const web = await import('onnxruntime-web');
  web.env.wasm.numThreads = availableParallelism();
  return new Sessions(web, files);
}

export interface NodeLab extends Lab {
  runner: Engine;
  /** The id of the model made from `checkpoint`. */
  added: string | undefined;
}

export async function openLab(
  folder: string,
  backend: BackendChoice,
  checkpoint?: string,
): Promise<NodeLab> {
  const file = (name: string): Promise<Uint8Array> => readFile(join(folder, name));
  const { models, architectures } = await readJson<Catalogue>(file, 'catalogue.json');
  let added: { model: Model; weights: Uint8Array } | undefined;
  if (checkpoint) {
    const bytes = await readWithin(checkpoint, checkCheckpointSize);
    const { architecture, weights } = await naming(checkpoint, () =>
      unpack(bytes, architectures, file),
    );
    added = {
      model: checkpointModel(architecture, await gitBlobId(bytes), basename(checkpoint)),
      weights,
    };
    models.push(added.model);
  }
  const files: ModelFiles = {
    file,
    weights: async (model) => (model.layout ? added!.weights : file(model.weights)),
  };
  const runner = new Engine({
    modes: ['cpu'],
    start: async () => {
      const sessions = await startRuntime(backend, files);
      return { run: (task, mode) => sessions.run(task, mode), close: () => {} };
    },
    notify: (_, notice) => console.error(notice),
  });
  return {
    runner,
    models,
    added: added?.model.id,
    compress: async (...job) => throughJpeg((await codecs()).vips, ...job),
  };
}
