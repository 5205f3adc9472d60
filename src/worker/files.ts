/** The pictures worker's end of the files worker. */
import { transfer, type Remote } from 'comlink';
import pLimit from 'p-limit';
import { isLarge, type Files } from '../denoise/file.ts';
import { codeOf, DegrainError, type ErrorCode } from '../errors.ts';
import type { DisplaySpace } from '../image/display.ts';
import { planSave, type SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { copyOf, type Raster } from '../image/raster.ts';
import { Connection } from './connection.ts';
import type { FilesApi } from './files.worker.ts';

/** After these, the worker can't be trusted with another file. */
const FATAL: (ErrorCode | undefined)[] = ['memory', 'download'];

/** In WebKit the codecs' threads sometimes never start, and nothing says so. */
const START_MS = 20_000;
const WONT_START =
  "the picture codecs would not start. Close the browser's other tabs and reload. Safari must be version 16.4 or later.";

const GRACE_MS = 1000;

const isHeif = (file: Blob): Promise<boolean> =>
  file
    .slice(4, 11)
    .text()
    .then(
      (type) => /^ftyp(?!crx)/.test(type),
      () => false,
    );

export class WorkerFiles implements Files<Blob> {
  readonly #oneAtATime = pLimit(1);
  #connection: Connection<FilesApi> | undefined;
  /** The codec for AVIF and HEIC is a large download, and can only be loaded at the start. */
  #heif = false;
  space: DisplaySpace = 'srgb';
  handheld = false;

  /** `makeRoom` frees memory before a large picture is saved. */
  constructor(private readonly makeRoom: () => Promise<void>) {}

  async #start(again = true): Promise<Connection<FilesApi>> {
    const connection = new Connection<FilesApi>(
      new Worker(new URL('./files.worker.ts', import.meta.url), { type: 'module' }),
    );
    let timer;
    try {
      await connection.call((api) => api.download(this.#heif));
      timer = setTimeout(() => connection.close(), START_MS);
      await connection.call((api) => api.start(this.handheld, this.#heif));
      return connection;
    } catch (error) {
      connection.close();
      if (codeOf(error) === 'download') throw error;
      if (again) return await this.#start(false);
      throw codeOf(error) === 'memory'
        ? error
        : new DegrainError('unexpected', WONT_START, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  async #alive(): Promise<Connection<FilesApi>> {
    if (!this.#connection?.alive) this.#connection = await this.#start();
    return this.#connection;
  }

  warm(): Promise<unknown> {
    return this.#oneAtATime(() => this.#alive());
  }

  /** `use` runs a second time, on a new worker, if the first dies. */
  #call<T>(
    use: (api: Remote<FilesApi>) => Promise<T>,
    large: (result: T) => boolean,
    needsHeif?: boolean | Promise<boolean>,
  ): Promise<T> {
    const attempt = async (): Promise<T> => (await this.#alive()).call(use);
    return this.#oneAtATime(async () => {
      if ((await needsHeif) && !this.#heif) {
        this.#heif = true;
        this.#connection?.close();
      }
      try {
        const result = await attempt().catch((error: unknown) =>
          codeOf(error) === 'worker-stopped' ? attempt() : Promise.reject(error),
        );
        if (large(result)) this.#connection?.close();
        return result;
      } catch (error) {
        if (FATAL.includes(codeOf(error))) this.#connection?.close();
        if (codeOf(error) === 'download') this.#heif = false;
        throw error;
      }
    });
  }

  read(file: Blob): Promise<Picture> {
    return this.#call(
      (api) => api.read(file, this.space),
      ({ raster }) => isLarge(raster),
      isHeif(file),
    );
  }

  async write(
    { raster, metadata, facts }: Picture,
    options: SaveOptions,
    finish = (same: Raster): Raster => same,
    signal?: AbortSignal,
  ): Promise<Blob> {
    if (isLarge(raster)) await this.makeRoom();
    let timer;
    // An encoder can't be interrupted. One that is slow to finish is replaced.
    const stop = (): void => void (timer = setTimeout(() => this.#connection?.close(), GRACE_MS));
    const send = (api: Remote<FilesApi>): Promise<Blob> => {
      signal?.throwIfAborted();
      const finished = finish(raster);
      const own = finished === raster ? copyOf(raster) : finished;
      signal?.addEventListener('abort', stop);
      return api.write(transfer({ raster: own, metadata, facts }, [own.data.buffer]), options);
    };
    try {
      return await this.#call(
        send,
        () => isLarge(raster),
        planSave(facts, options).format === 'avif',
      );
    } finally {
      signal?.removeEventListener('abort', stop);
      clearTimeout(timer);
    }
  }

  readonly compress = (raster: Raster, quality: number): Promise<Raster> =>
    this.#call(
      (api) => api.compress(raster, quality),
      () => false,
    );
}
