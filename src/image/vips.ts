/** The bridge to libvips. Its images live in WASM memory, and are freed when a scope ends. */
import type Vips from 'wasm-vips';
import { colourBands, type Raster } from './raster.ts';

export type VipsModule = Awaited<ReturnType<typeof Vips>>;
export type VipsImage = Vips.Image;

/** What the platform hands to the code that reads and writes files. */
export interface Codecs {
  vips: VipsModule;
  /** These load the WASM files of libheif and LibRaw. */
  heifBinary(): Promise<Uint8Array>;
  rawBinary(): Promise<Uint8Array>;
}

export async function startVips(
  start: typeof Vips,
  options: Parameters<typeof Vips>[0] = {},
): Promise<VipsModule> {
  const vips = await start({
    dynamicLibraries: ['vips-heif.wasm'],
    // Faults arrive as exceptions. What is printed is libvips's own warnings.
    printErr: () => {},
    preRun: (module) => {
      module.setAutoDeleteLater(true);
      module.ENV.VIPS_WARNING = '0';
    },
    ...options,
  });
  vips.Cache.max(0);
  return vips;
}

/** Runs a synchronous task, then frees every image that it made. */
export function scoped<T>(vips: VipsModule, task: () => T): T {
  try {
    return task();
  } catch (error) {
    if (error instanceof Error) throw error;
    // A WebAssembly.Exception, whose message is [C++ type, text].
    throw new Error(String((error as { message?: string[] }).message?.[1] ?? error), {
      cause: error,
    });
  } finally {
    while (vips.deletionQueue.length > 0) {
      const handle = vips.deletionQueue.pop()!;
      handle.preventAutoDelete().delete();
    }
  }
}

const STRIP_SAMPLES = 8e6;

export function toImage(vips: VipsModule, raster: Raster): VipsImage {
  const { data, width, height, bands } = raster;
  const grey = colourBands(raster) === 1;
  const [format, interpretation] =
    data instanceof Uint16Array
      ? (['ushort', grey ? 'grey16' : 'rgb16'] as const)
      : data instanceof Float32Array
        ? (['float', grey ? 'b-w' : 'scrgb'] as const)
        : (['uchar', grey ? 'b-w' : 'srgb'] as const);
  // In strips, because wasm-vips holds two copies of whatever it is handed while it takes it.
  const rows = Math.ceil(STRIP_SAMPLES / (width * bands));
  const strips = Array.from({ length: Math.ceil(height / rows) }, (_, i) => {
    const strip = data.subarray(i * rows * width * bands, (i + 1) * rows * width * bands);
    return vips.Image.newFromMemory(
      strip,
      width,
      strip.length / width / bands,
      bands,
      vips.BandFormat[format],
    );
  });
  const image =
    strips.length === 1
      ? strips[0]!
      : vips.Image.arrayjoin(strips, { across: 1 }).crop(0, 0, width, height);
  return image.copy({ interpretation });
}
