/** Reads and writes files, so that the viewer stays live meanwhile. Pixels are handed over, not kept. */
import { transfer } from 'comlink';
import heifUrl from 'libheif-js/libheif-wasm/libheif.wasm?url';
import rawUrl from 'libraw-wasm/dist/libraw.wasm?url';
import avifUrl from 'wasm-vips/vips-heif.wasm?url';
import vipsUrl from 'wasm-vips/vips.wasm?url';
import scriptUrl from '../../node_modules/wasm-vips/lib/vips-es6.js?url';
import { explained, notLoaded } from '../errors.ts';
import { displayTable, type DisplaySpace } from '../image/display.ts';
import { checkFileSize, type SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { colourBands, type Raster } from '../image/raster.ts';
import { readPicture } from '../image/read.ts';
import { startVips, type Codecs } from '../image/vips.ts';
import { throughJpeg, writePicture } from '../image/write.ts';
import { bytesOf, fetchBytes } from './assets.ts';
import { serve } from './connection.ts';
import { restrain } from './restraint.ts';

let startCodecs: Parameters<typeof startVips>[0];
let codecs: Codecs;

const api = {
  /** Fills the browser's cache, so that a slow connection isn't taken for a hang in `start`. */
  async download(heif: boolean): Promise<void> {
    // Unbundled, because libvips starts its threads from its own script.
    const script = import(/* @vite-ignore */ scriptUrl).catch((cause: unknown) =>
      Promise.reject(notLoaded(cause)),
    );
    [{ default: startCodecs }] = await Promise.all([
      script,
      fetchBytes(vipsUrl),
      heif && fetchBytes(avifUrl),
    ]);
  },

  async start(handheld: boolean, heif: boolean): Promise<void> {
    restrain(handheld);
    const vips = await startVips(startCodecs, {
      ...(!heif && { dynamicLibraries: [] }),
      mainScriptUrlOrBlob: scriptUrl,
      locateFile: (name) => (name.includes('heif') ? avifUrl : vipsUrl),
    }).catch((error: unknown) => Promise.reject(explained(error)));
    codecs = { vips, heifBinary: () => fetchBytes(heifUrl), rawBinary: () => fetchBytes(rawUrl) };
  },

  async read(file: Blob, space: DisplaySpace): Promise<Picture> {
    checkFileSize(file.size);
    const bytes = await bytesOf(file);
    const picture = await readPicture(codecs, bytes);
    const { raster, metadata, facts } = picture;
    let table;
    try {
      table =
        metadata.icc && displayTable(codecs.vips, metadata.icc, colourBands(raster) === 1, space);
    } catch {
      facts.notices.push('Its colour profile is unusable, so it is shown as sRGB.');
    }
    return transfer({ ...picture, table }, [raster.data.buffer]);
  },

  write: async (picture: Picture, options: SaveOptions): Promise<Blob> =>
    new Blob([writePicture(codecs.vips, picture, options)]),

  compress: async (raster: Raster, quality: number): Promise<Raster> =>
    throughJpeg(codecs.vips, raster, quality),
};

export type FilesApi = typeof api;
serve(api);
