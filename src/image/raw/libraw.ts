/** All that knows `libraw-wasm`. */
import type { ColorData, LensInfo, LibRawSettings, RawInsetCrop } from 'libraw-wasm';
import type { Size } from '../raster.ts';

/** What LibRaw finds in a file's headers. Its size is that of the sensor's picture, unturned. */
export interface Camera extends Size {
  camera_make: string;
  camera_model: string;
  left_margin: number;
  top_margin: number;
  raw_inset_crops: RawInsetCrop[];
  pixel_aspect: number;
  /** To be upright: 1 mirrors the columns, 2 the rows, and then 4 swaps the two. */
  flip: number;
  colors: number;
  /** Two bits for the colour of each site in 8 rows of 2. X-Trans is 9, and no mosaic is 0. */
  filters: number;
  dng_version: number;
  raw_count: number;
  color_data: ColorData;
  iso_speed: number;
  shutter: number;
  aperture: number;
  focal_len: number;
  timestamp: number;
  lens: LensInfo;
}

export interface Processed extends Size {
  colors: number;
  data: Uint16Array;
}

interface Instance {
  open(bytes: Uint8Array, settings: object): void;
  metadata(full: true): Camera;
  imageData(): Processed | undefined;
  rawImageData(): { raw_width: number; data: Uint16Array } | undefined;
  delete(): void;
}

/** Linear, in the camera's colours, as the sensor lies. A shorter `gamm` would be ignored. */
const PLAIN = {
  outputBps: 16,
  outputColor: 0,
  noAutoBright: true,
  userFlip: 0,
  gamm: [1, 1, 0, 0, 0, 0],
};

/** One for each file: dropping it is the only way to give its memory back. */
export class LibRaw {
  #instance: Instance | undefined;

  private constructor(
    private readonly create: () => Instance,
    private readonly bytes: Uint8Array,
    private readonly complaints: string[],
  ) {}

  static async open(bytes: Uint8Array, wasmBinary: Uint8Array): Promise<LibRaw> {
    const { default: start } = await import('libraw-wasm/dist/libraw.js');
    const complaints: string[] = [];
    const module = await start({ wasmBinary, printErr: (text) => complaints.push(text) });
    return new LibRaw(() => new module.LibRaw() as Instance, bytes, complaints);
  }

  /** Settings would outlast a second `open` on one instance. */
  #opened(settings: object): Instance {
    this.#instance?.delete();
    this.#instance = this.create();
    this.#instance.open(this.bytes, settings);
    return this.#instance;
  }

  camera(): Camera {
    const camera = this.#opened({}).metadata(true);
    // The library swaps the sides for three of the four flips that do so.
    return camera.flip > 4 ? { ...camera, width: camera.height, height: camera.width } : camera;
  }

  process(settings: LibRawSettings): Processed {
    const processed = this.#opened({ ...PLAIN, ...settings }).imageData();
    // It goes on past damaged data, and only prints a complaint.
    const complaint = this.complaints.find((text) => /corrupt|unexpected end/i.test(text));
    if (!processed || complaint) throw new Error(complaint ?? 'LibRaw gave no picture');
    return processed;
  }

  /** After `process`: the span from black to white, and the sensor's values where it has one a site. */
  sensor(): { range: number; stride: number; data: Uint16Array } | undefined {
    const raw = this.#instance!.rawImageData();
    const range = this.#instance!.metadata(true).color_data.maximum;
    return raw && { range, stride: raw.raw_width, data: raw.data };
  }
}
