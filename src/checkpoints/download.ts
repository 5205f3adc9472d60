import { Refusal } from '../errors.ts';
import { concat, utf8, type Bytes } from '../image/bytes.ts';
import { checkCheckpointSize } from './pth.ts';
import type { Published } from './published.ts';

export async function gitBlobId(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-1', concat(utf8(`blob ${bytes.length}\0`), bytes));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Fetches a published checkpoint, and returns it only if it is exactly the pinned file. */
export async function download(
  { url, blob }: Pick<Published, 'url' | 'blob'>,
  onProgress: (received: number) => void,
  signal?: AbortSignal,
): Promise<Bytes> {
  const failing = (message: string) => (): never => {
    signal?.throwIfAborted();
    throw new Refusal(message);
  };
  const response = await fetch(url, {
    signal: signal ?? null,
    referrerPolicy: 'no-referrer',
  }).catch(failing('the server could not be reached. Check the connection.'));
  if (!response.ok || !response.body)
    throw new Refusal(`the server answered with HTTP ${response.status}.`);
  const reader = response.body.getReader();
  const chunks = [];
  for (let received = 0; ;) {
    const { value } = await reader
      .read()
      .catch(failing('the connection was cut before the download finished.'));
    if (!value) break;
    chunks.push(value);
    checkCheckpointSize((received += value.length));
    onProgress(received);
  }
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  if ((await gitBlobId(bytes)) !== blob) {
    throw new Refusal(
      "the download's hash is wrong, so it is not the published file. It was discarded.",
    );
  }
  return bytes;
}
