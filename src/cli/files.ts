/** Reads and writes files on another thread, while this one loads or runs the network. */
import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import { transfer, wrap, type Remote } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { isLarge, type Files } from '../denoise/file.ts';
import type { Raster } from '../image/raster.ts';
import { files } from '../node/files.ts';
import '../worker/transfer.ts';
import type { FilesApi } from './files.worker.ts';

/** Frees pixels now, and not whenever they are collected: a closed port drops what it is handed. */
function free({ data }: Raster): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(null, [data.buffer as ArrayBuffer]);
}

/** What it is given is handed over, and can't be used again. `makeRoom` precedes a large save. */
export function threadedFiles(
  makeRoom: () => Promise<void>,
): Files<Uint8Array> & { close(): Promise<void> } {
  let thread: { worker: Worker; api: Remote<FilesApi>; failure: Promise<never> } | undefined;
  /** The last large original. No other picture is open beside it. */
  let large: WeakRef<Raster> | undefined;

  function call<T>(task: (api: Remote<FilesApi>) => Promise<T>): Promise<T> {
    if (!thread) {
      const worker = new Worker(new URL(/* @vite-ignore */ './files.worker.js', import.meta.url));
      const failure = once(worker, 'error').then(([error]) => {
        thread = undefined;
        throw error;
      });
      thread = { worker, api: wrap(nodeEndpoint(worker)), failure };
    }
    return Promise.race([task(thread.api), thread.failure]);
  }

  async function close(): Promise<void> {
    const worker = thread?.worker;
    thread = undefined;
    await worker?.terminate();
  }

  return {
    async read(bytes) {
      // A small file shares its buffer with others.
      const own = bytes.length === bytes.buffer.byteLength ? bytes : Uint8Array.from(bytes);
      const picture = await call((api) => api.read(transfer(own, [own.buffer])));
      if (isLarge(picture.raster)) {
        large = new WeakRef(picture.raster);
        await close();
      }
      return picture;
    },
    async write(picture, options, finish = (raster) => raster) {
      if (isLarge(picture.raster)) await makeRoom();
      const raster = finish(picture.raster);
      const original = isLarge(raster) && large?.deref();
      if (original) free(original);
      return call((api) =>
        api.write(transfer({ ...picture, raster }, [raster.data.buffer]), options),
      );
    },
    compress: files.compress,
    close,
  };
}
