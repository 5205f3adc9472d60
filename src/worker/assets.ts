/** The app's own files, fetched from a worker. Workers are built into `assets/`. */
import { Refusal } from '../errors.ts';

export async function fetchBytes(url: string | URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok)
    throw new Refusal('Part of the app could not be loaded. Check the connection.');
  return new Uint8Array(await response.arrayBuffer());
}

export const modelFile = (name: string): Promise<Uint8Array> =>
  fetchBytes(new URL(`${import.meta.env.DEV ? '/' : '../'}models/${name}`, location.href));
