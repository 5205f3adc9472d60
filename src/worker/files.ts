/** The studio's end of the files worker. */
import { transfer, type Remote } from 'comlink';
import { Queue } from '../denoise/queue.ts';
import { naming } from '../errors.ts';
import type { DisplaySpace } from '../image/display.ts';
import type { SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import type { Raster } from '../image/raster.ts';
import { isMemoryFault } from '../image/vips.ts';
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
    const attempt = (): Promise<T> => this.warm().call(use);
    return this.#queue.add(async () => {
      try {
        const result = await attempt().catch((error: unknown) =>
          error instanceof WorkerStopped ? attempt() : Promise.reject(error),
        );
        if (bytesOf(result) > LARGE_BYTES) this.#link?.close();
        return result;
      } catch (error) {
        if (isMemoryFault(error)) this.#link?.close();
        throw error;
      }
    });
  }

  read(file: File, name = file.name): Promise<Opened> {
    return naming(name, () =>
      this.#call(
        (api) => api.read(file, this.space),
        ({ raster }) => raster.data.byteLength,
      ),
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
