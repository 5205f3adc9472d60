import type { DisplayTable } from './display.ts';
import type { InputFormat, Part } from './formats.ts';
import type { Raster } from './raster.ts';
import type { Exif } from './metadata/exif.ts';
import type { GainMap } from './metadata/gain-map.ts';
import type { HdrTag } from './metadata/icc.ts';
import type { JpegFineness } from './metadata/jpeg.ts';
import type { Chunk } from './metadata/png.ts';
import type { Negative } from './raw/negative.ts';

export interface Metadata {
  icc?: Uint8Array | undefined;
  exif?: Exif | undefined;
  xmp?: string | undefined;
  /** IPTC's IIM records. */
  iptc?: Uint8Array | undefined;
  /** JPEG's comments. */
  comments?: Uint8Array[];
  /** A PNG's colour and text chunks. */
  chunks?: Chunk[];
  /** True when `icc` was made from those chunks, and was not in the file. */
  iccFromChunks?: boolean;
  /** Pixels a millimetre, across and down. */
  resolution?: [number, number];
  gainMap?: GainMap | undefined;
  hdr?: HdrTag | undefined;
  /** A TIFF's channels that are neither colour nor alpha, such as a film scanner's infrared. */
  channels?: Raster | undefined;
  /** Of a RAW file. */
  negative?: Negative;
}

/** What is known of a picture besides its pixels. Small enough for the main thread. */
export interface Facts {
  format: InputFormat;
  width: number;
  height: number;
  bands: number;
  /** Bits a sample in the file. 32 is floating point. */
  bits: number;
  lossless: boolean;
  hasLocation: boolean;
  /** What it has of the parts that only some formats can hold. */
  parts: Part[];
  /** Of a RAW file from a Bayer sensor, which has a model of its own. */
  isMosaic?: boolean;
  /** Of a JPEG. */
  fineness?: JpegFineness | undefined;
  /** What was converted or cannot be kept, in sentences for the user. */
  notices: string[];
}

export interface Picture {
  raster: Raster;
  metadata: Metadata;
  facts: Facts;
  /** How its profile looks on the screen, where there is one. */
  table?: DisplayTable | undefined;
}
