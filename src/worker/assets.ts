/** A worker's bytes: the user's files, and the app's own. Workers are built into `assets/`. */
import { explained, notLoaded } from '../errors.ts';
import type { Bytes } from '../image/bytes.ts';

export async function fetchBytes(
  url: string | URL,
  through?: GenericTransformStream,
): Promise<Bytes> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const whole = through ? new Response(response.body!.pipeThrough(through)) : response;
    return new Uint8Array(await whole.arrayBuffer());
  } catch (error) {
    throw notLoaded(error);
  }
}

export const fetchPacked = (url: string): Promise<Bytes> =>
  fetchBytes(url, new DecompressionStream('gzip'));

export async function bytesOf(file: Blob): Promise<Bytes> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch (error) {
    throw explained(error, 'storage', 'it could not be read. It may have been moved or changed.');
  }
}

export const modelFile = (name: string): Promise<Uint8Array> =>
  fetchBytes(new URL(`${import.meta.env.DEV ? '/' : '../'}models/${name}`, location.href));
