/**
 * The app's files, cached by content. A file that is cut short or from another version fails its
 * hash and is never stored or served, and one that an update leaves unchanged is already here.
 */
import type { AppFile } from '../protocol.ts';

declare const self: ServiceWorkerGlobalScope;

const { scope } = self.registration;
const cache = (): Promise<Cache> => caches.open(`degrain-files ${scope}`);
const keyOf = ({ integrity }: AppFile): string =>
  `${scope}by-hash/${encodeURIComponent(integrity)}`;
const downloading = new Map<string, Promise<Response>>();

async function download(file: AppFile): Promise<Response> {
  const url = new URL(file.url, scope);
  const { integrity } = file;
  // The HTTP cache may hold what the page has just loaded, or a file of an earlier version.
  const response = await fetch(url, { integrity }).catch(() =>
    fetch(url, { integrity, cache: 'reload' }),
  );
  const whole = new Response(await response.blob(), {
    headers: { 'Content-Type': response.headers.get('Content-Type') ?? '' },
  });
  // With storage full, the app still works online.
  await (await cache()).put(keyOf(file), whole.clone()).catch(() => {});
  return whole;
}

export const isStored = async (file: AppFile): Promise<boolean> =>
  (await (await cache()).match(keyOf(file))) !== undefined;

export async function load(file: AppFile): Promise<Response> {
  const key = keyOf(file);
  const stored = await (await cache()).match(key);
  if (stored) return stored;
  if (!downloading.has(key))
    downloading.set(
      key,
      download(file).finally(() => downloading.delete(key)),
    );
  return (await downloading.get(key)!).clone();
}

/** A mark outlasts the files, so that an update stores the same parts. */
const markOf = (part = ''): string => `${scope}wanted/${part}`;

export const want = async (part: string): Promise<void> =>
  (await cache()).put(markOf(part), new Response()).catch(() => {});

export async function wantedOf(files: AppFile[]): Promise<AppFile[]> {
  const keys = new Set((await (await cache()).keys()).map(({ url }) => url));
  return files.filter(({ part }) => !part || keys.has(markOf(part)));
}

export async function keepOnly(files: AppFile[]): Promise<void> {
  const opened = await cache();
  const wanted = new Set(files.flatMap((file) => [keyOf(file), markOf(file.part)]));
  for (const request of await opened.keys())
    if (!wanted.has(request.url)) await opened.delete(request);
}
