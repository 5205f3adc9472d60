/** Reads and writes files on another thread, while this one loads or runs the network. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { transfer, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { Files } from '../denoise/file.ts';
import { files } from '../node/files.ts';
import '../worker/transfer.ts';
import type { FilesApi } from './files.worker.ts';

/** What it is given is handed over, and can't be used again. */
export function threadedFiles(): Files<Uint8Array> & { close(): Promise<unknown> } {
  const worker = new Worker(new URL(/* @vite-ignore */ './files.worker.js', import.meta.url));
  const api = wrap<FilesApi>(nodeEndpoint(worker));
  // It rejects when the thread fails.
  const end = once(worker, 'exit') as Promise<never>;
  return {
    read(bytes) {
      // A small file shares its buffer with others.
      const own = bytes.length === bytes.buffer.byteLength ? bytes : Uint8Array.from(bytes);
      return Promise.race([api.read(transfer(own, [own.buffer])), end]);
    },
    write(picture, options, finish = (raster) => raster) {
      const raster = finish(picture.raster);
      const sent = transfer({ ...picture, raster }, [raster.data.buffer]);
      return Promise.race([api.write(sent, options), end]);
    },
    compress: files.compress,
    close: () => worker.terminate(),
  };
}
