/** The pictures worker's end of the files worker. */
import { transfer, type Remote } from 'comlink';
import pLimit from 'p-limit';
import type { Files } from '../denoise/file.ts';
import { codeOf, type ErrorCode } from '../errors.ts';
import type { DisplaySpace } from '../image/display.ts';
import type { SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { copyOf, type Raster } from '../image/raster.ts';
import { Connection } from './connection.ts';
import type { FilesApi } from './files.worker.ts';

/** WASM memory never shrinks, so a worker that has held this many bytes of pixels is replaced. */
const LARGE_BYTES = 120e6;
/** After these, the worker can't be trusted with another file. */
const FATAL: (ErrorCode | undefined)[] = ['memory', 'download'];

const isLarge = ({ data }: Raster): boolean => data.byteLength > LARGE_BYTES;

export class WorkerFiles implements Files<Blob> {
  readonly #oneAtATime = pLimit(1);
  #connection: Connection<FilesApi> | undefined;
  space: DisplaySpace = 'srgb';

  /** `makeRoom` frees memory before a large picture is saved. */
  constructor(private readonly makeRoom: () => Promise<void>) {}

  warm(): Connection<FilesApi> {
    if (!this.#connection?.alive) {
      this.#connection = new Connection(
        new Worker(new URL('./files.worker.ts', import.meta.url), { type: 'module' }),
      );
    }
    return this.#connection;
  }

  /** `use` runs a second time, on a new worker, if the first dies. */
  #call<T>(use: (api: Remote<FilesApi>) => Promise<T>, large: (result: T) => boolean): Promise<T> {
    const attempt = (): Promise<T> => this.warm().call(use);
    return this.#oneAtATime(async () => {
      try {
        const result = await attempt().catch((error: unknown) =>
          codeOf(error) === 'worker-stopped' ? attempt() : Promise.reject(error),
        );
        if (large(result)) this.#connection?.close();
        return result;
      } catch (error) {
        if (FATAL.includes(codeOf(error))) this.#connection?.close();
        throw error;
      }
    });
  }

  read(file: Blob): Promise<Picture> {
    return this.#call(
      (api) => api.read(file, this.space),
      ({ raster }) => isLarge(raster),
    );
  }

  async write(
    { raster, metadata, facts }: Picture,
    options: SaveOptions,
    finish = (same: Raster): Raster => same,
  ): Promise<Blob> {
    if (isLarge(raster)) await this.makeRoom();
    const send = (api: Remote<FilesApi>): Promise<Blob> => {
      const finished = finish(raster);
      const own = finished === raster ? copyOf(raster) : finished;
      return api.write(transfer({ raster: own, metadata, facts }, [own.data.buffer]), options);
    };
    return this.#call(send, () => isLarge(raster));
  }

  readonly compress = (raster: Raster, quality: number): Promise<Raster> =>
    this.#call(
      (api) => api.compress(raster, quality),
      () => false,
    );
}
