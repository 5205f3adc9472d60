/**
 * Lets libvips read from and write to bytes outside its own memory. That memory ends at 2 GB, which
 * is too little for a large picture and its file together. Call these within a scope.
 */
import type Vips from 'wasm-vips';
import type { Bytes } from './bytes.ts';
import type { Samples } from './raster.ts';
import type { VipsImage, VipsModule } from './vips.ts';

/** Each read or write from outside crosses threads, so smaller files are faster inside. */
const LARGE = 200e6;

/** A place in bytes that may grow, as a file's handle has. */
class Cursor {
  at = 0;

  constructor(public bytes: Uint8Array) {}

  readonly onRead = (length: number): Uint8Array => {
    const part = this.bytes.subarray(this.at, this.at + length);
    this.at += part.length;
    return part;
  };

  readonly onSeek = (offset: number, whence: number): number =>
    (this.at = offset + [0, this.at, this.bytes.length][whence]!);

  readonly onWrite = (part: Uint8Array): number => {
    const end = this.at + part.length;
    let room = new Uint8Array(this.bytes.buffer);
    if (end > room.length) {
      room = new Uint8Array(1.25 * end);
      room.set(this.bytes);
    }
    room.set(part, this.at);
    this.bytes = room.subarray(0, Math.max(end, this.bytes.length));
    this.at = end;
    return part.length;
  };
}

export function sourceOf(vips: VipsModule, bytes: Uint8Array): Vips.Source {
  if (bytes.length < LARGE) return vips.Source.newFromMemory(bytes);
  const { onRead, onSeek } = new Cursor(bytes);
  return Object.assign(new vips.SourceCustom(), { onRead, onSeek });
}

/** What `write` puts into a target. It should be `expected` bytes at most. */
export function written(
  vips: VipsModule,
  expected: number,
  write: (target: Vips.Target) => void,
): Bytes {
  if (expected < LARGE) {
    const target = vips.Target.newToMemory();
    write(target);
    return target.getBlob() as Bytes;
  }
  const cursor = new Cursor(new Uint8Array(expected).subarray(0, 0));
  const { onRead, onSeek, onWrite } = cursor;
  write(Object.assign(new vips.TargetCustom(), { onRead, onSeek, onWrite }));
  return cursor.bytes as Bytes;
}

/** A large picture comes out row by row: memory that has been used has no room for it in one piece. */
export function samplesOf(vips: VipsModule, image: VipsImage): Samples {
  const Type = { ushort: Uint16Array, float: Float32Array }[image.format] ?? Uint8Array;
  const size = image.width * image.height * image.bands * Type.BYTES_PER_ELEMENT;
  if (size < LARGE) return image.writeToMemory() as Samples;
  return new Type(written(vips, size, (target) => image.rawsaveTarget(target)).buffer);
}
