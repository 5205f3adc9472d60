import { DegrainError } from '../errors.ts';
import type { Bytes } from '../image/bytes.ts';
import { checkCheckpointSize } from '../checkpoints/pth.ts';
import { gitBlobId, type Published } from '../checkpoints/published.ts';

/** Fetches a published checkpoint, and returns it only if it is exactly the pinned file. */
export async function download(
  { url, blob }: Pick<Published, 'url' | 'blob'>,
  onProgress: (received: number) => void,
  signal?: AbortSignal,
): Promise<Bytes> {
  const failing = (message: string) => (): never => {
    signal?.throwIfAborted();
    throw new DegrainError('download', message);
  };
  const response = await fetch(url, {
    signal: signal ?? null,
    referrerPolicy: 'no-referrer',
  }).catch(failing('the server could not be reached. Check the connection.'));
  if (!response.ok || !response.body)
    throw new DegrainError('download', `the server answered with HTTP ${response.status}.`);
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
    throw new DegrainError(
      'download',
      "the download's hash is wrong, so it is not the published file. It was discarded.",
    );
  }
  return bytes;
}
