/** The studio's end of the files worker. */
import { transfer, type Remote } from 'comlink';
import { Queue } from '../denoise/queue.ts';
import { naming } from '../errors.ts';
import type { DisplaySpace } from '../image/display.ts';
import type { SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import type { Raster } from '../image/raster.ts';
import type { FilesApi, Opened } from './files.worker.ts';
import { Link, WorkerStopped } from './link.ts';

/** WASM memory never shrinks, so a worker that has held this many bytes of pixels is replaced. */
export const LARGE_BYTES = 120e6;

export class Files {
  readonly #queue = new Queue();
  #link: Link<FilesApi> | undefined;
  space: DisplaySpace = 'srgb';

  warm(): Link<FilesApi> {
    if (!this.#link?.alive) {
      this.#link = new Link(
        new Worker(new URL('./files.worker.ts', import.meta.url), { type: 'module' }),
      );
    }
    return this.#link;
  }

  /** `use` runs a second time, on a new worker, if the first dies. */
  #call<T>(use: (api: Remote<FilesApi>) => Promise<T>, bytesOf: (result: T) => number): Promise<T> {
    return this.#queue.add(async () => {
      const result = await this.warm()
        .call(use)
        .catch((error: unknown) =>
          error instanceof WorkerStopped ? this.warm().call(use) : Promise.reject(error),
        );
      if (bytesOf(result) > LARGE_BYTES) this.#link?.close();
      return result;
    });
  }

  read(file: File, name = file.name): Promise<Opened> {
    return this.#call(
      (api) => api.read(file, name, this.space),
      ({ raster }) => raster.data.byteLength,
    ).catch((error: unknown) =>
      error instanceof WorkerStopped
        ? naming(name, () => Promise.reject(error))
        : Promise.reject(error),
    );
  }

  /** `pixels` makes a raster that the worker may take over. */
  write({ metadata, facts }: Picture, pixels: () => Raster, options: SaveOptions): Promise<Blob> {
    let bytes = 0;
    const send = (api: Remote<FilesApi>): Promise<Blob> => {
      const raster = pixels();
      bytes = raster.data.byteLength;
      return api.write(transfer({ raster, metadata, facts }, [raster.data.buffer]), options);
    };
    return this.#call(send, () => bytes);
  }

  compress(raster: Raster, quality: number): Promise<Raster> {
    return this.#call(
      (api) => api.compress(raster, quality),
      () => 0,
    );
  }
}
