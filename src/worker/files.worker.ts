/** Reads and writes files, so that the viewer stays live meanwhile. Pixels are handed over, not kept. */
import { transfer } from 'comlink';
import heifUrl from 'libheif-js/libheif-wasm/libheif.wasm?url';
import avifUrl from 'wasm-vips/vips-heif.wasm?url';
import vipsUrl from 'wasm-vips/vips.wasm?url';
import scriptUrl from '../../node_modules/wasm-vips/lib/vips-es6.js?url';
import { displayTable, type DisplaySpace } from '../image/display.ts';
import { checkFileSize, type SaveOptions } from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { colourBands, type Raster } from '../image/raster.ts';
import { readPicture } from '../image/read.ts';
import { startVips, type Codecs } from '../image/vips.ts';
import { throughJpeg, writePicture } from '../image/write.ts';
import { bytesOf, fetchBytes, notLoaded } from './assets.ts';
import { serve } from './connection.ts';

// Unbundled, because libvips starts its threads from its own script.
const codecs: Promise<Codecs> = import(/* @vite-ignore */ scriptUrl)
  .then(async ({ default: start }) => ({
    vips: await startVips(start, {
      mainScriptUrlOrBlob: scriptUrl,
      locateFile: (name) => (name.includes('heif') ? avifUrl : vipsUrl),
    }),
    heifBinary: () => fetchBytes(heifUrl),
  }))
  .catch((cause: unknown) => Promise.reject(notLoaded(cause)));
// Whoever needs them learns of it.
codecs.catch(() => {});

const api = {
  async read(file: Blob, space: DisplaySpace): Promise<Picture> {
    checkFileSize(file.size);
    const bytes = await bytesOf(file);
    const picture = await readPicture(await codecs, bytes);
    const { raster, metadata, facts } = picture;
    let table;
    try {
      table =
        metadata.icc &&
        displayTable((await codecs).vips, metadata.icc, colourBands(raster) === 1, space);
    } catch {
      facts.notices.push('Its colour profile is unusable, so it is shown as sRGB.');
    }
    return transfer({ ...picture, table }, [raster.data.buffer]);
  },

  write: async (picture: Picture, options: SaveOptions): Promise<Blob> =>
    new Blob([writePicture((await codecs).vips, picture, options)]),

  compress: async (raster: Raster, quality: number): Promise<Raster> =>
    throughJpeg((await codecs).vips, raster, quality),
};

export type FilesApi = typeof api;
serve(api);
