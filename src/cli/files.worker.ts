/** The codecs, on a thread of their own. */
import { parentPort } from 'node:worker_threads';
import { expose, transfer } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { files } from '../node/files.ts';
import '../worker/transfer.ts';

const api = {
  async read(bytes: Uint8Array): Promise<Picture> {
    const picture = await files.read(bytes);
    return transfer(picture, [picture.raster.data.buffer]);
  },
  async write(picture: Picture, options: SaveOptions): Promise<Uint8Array> {
    const bytes = await files.write(picture, options);
    return transfer(bytes, [bytes.buffer]);
  },
};

export type FilesApi = typeof api;
expose(api, nodeEndpoint(parentPort!));
