/** Serves one version of the app, offline too, with the headers that a static host may lack. */
import { headersFor } from '../headers.ts';
import { BASE, SHARED_CACHE, type Answer, type AppFile, type Question } from '../protocol.ts';
import { isStored, keepOnly, load, want, wantedOf } from './store.ts';

declare const self: ServiceWorkerGlobalScope;

/** Filled in by the build. */
const FILES = (self as unknown as { __WB_MANIFEST: AppFile[] }).__WB_MANIFEST;
const { scope } = self.registration;
const byUrl = new Map(FILES.map((file) => [new URL(file.url, scope).href, file]));
byUrl.set(scope, byUrl.get(`${scope}index.html`)!);

async function store(file: AppFile): Promise<void> {
  if (await isStored(file)) return;
  await load(file);
  if (!(await isStored(file))) throw new DOMException('Storage is full.', 'QuotaExceededError');
}

self.addEventListener('install', (event) => {
  // An update is offered only once it is whole, so taking it never costs working offline.
  event.waitUntil(
    self.registration.active
      ? wantedOf(FILES).then((files) => Promise.all(files.map(store)))
      : Promise.all(FILES.filter(({ shell }) => shell).map(load)),
  );
});

self.addEventListener('activate', (event) => {
  event.waitUntil(self.clients.claim());
  // An update that is installing by now has stored files that this version doesn't know.
  if (!self.registration.installing && !self.registration.waiting) event.waitUntil(keepOnly(FILES));
});

const bytesOf = (files: AppFile[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

/** Adds `parts` to what is wanted, and stores all of that, or `only` one part. */
async function storeWanted(
  parts: string[],
  answer: (answer: Answer) => void,
  only?: string,
): Promise<void> {
  await Promise.all(parts.map(want));
  const files = (await wantedOf(FILES)).filter(({ part }) => !only || part === only);
  const present = await Promise.all(files.map(isStored));
  const missing = files.filter((_, i) => !present[i]).toSorted((a, b) => a.bytes - b.bytes);
  const report = (trouble?: string): void =>
    answer({
      stored: 1 - bytesOf(missing) / bytesOf(files),
      parts: [...new Set(files.map(({ part }) => part))]
        .filter((part) => missing.every((file) => file.part !== part))
        .map((part) => part ?? BASE),
      trouble,
    });
  try {
    for (report(); missing.length > 0; report()) {
      await store(missing[0]!);
      missing.shift();
    }
  } catch (error) {
    const full = error instanceof DOMException && error.name === 'QuotaExceededError';
    report(full ? "the browser's storage is full" : 'waiting for a connection');
  }
}

async function checkAlone(answer: (answer: Answer) => void): Promise<boolean> {
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const alone = windows.filter(({ url }) => url.startsWith(scope)).length <= 1;
  answer({ alone });
  return alone;
}

async function takeOver(answer: (answer: Answer) => void): Promise<void> {
  if (await checkAlone(answer)) await self.skipWaiting();
}

self.addEventListener('message', (event) => {
  const question = event.data as Question;
  const reply = (answer: Answer): void => event.ports[0]?.postMessage(answer);
  event.waitUntil(
    typeof question === 'object'
      ? storeWanted(question.store, reply)
      : { alone: checkAlone, update: takeOver }[question](reply),
  );
});

async function respond(file: AppFile): Promise<Response> {
  const response = await load(file);
  return new Response(response.body, {
    headers: {
      ...headersFor(file.url),
      'Content-Type': response.headers.get('Content-Type') ?? '',
    },
  });
}

async function receiveShare(request: Request): Promise<Response> {
  await (
    await caches.open(SHARED_CACHE)
  ).put(`${scope}${crypto.randomUUID()}`, new Response(await request.formData()));
  return Response.redirect(scope, 303);
}

self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = byUrl.get(origin + pathname);
  if (event.request.method === 'POST' && origin + pathname === `${scope}share`)
    event.respondWith(receiveShare(event.request));
  else if (file && event.request.method === 'GET') {
    const response = respond(file);
    event.respondWith(response);
    const { part } = file;
    if (part) event.waitUntil(response.then(() => storeWanted([part], () => {}, part)));
  }
});
