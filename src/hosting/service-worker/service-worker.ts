/** Serves one version of the app, offline too, with the headers that a static host may lack. */
import { headersFor } from '../headers.ts';
import { SHARED_CACHE, type Answer, type AppFile, type Question } from '../protocol.ts';
import { isStored, keepOnly, load } from './store.ts';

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
  const isUpdate = self.registration.active !== null;
  event.waitUntil(
    Promise.all(
      FILES.filter(({ shell }) => shell || isUpdate).map<unknown>(isUpdate ? store : load),
    ),
  );
});

self.addEventListener('activate', (event) => {
  event.waitUntil(self.clients.claim());
  // An update that is installing by now has stored files that this version doesn't know.
  if (!self.registration.installing && !self.registration.waiting) event.waitUntil(keepOnly(FILES));
});

async function storeAll(answer: (answer: Answer) => void): Promise<void> {
  const total = FILES.reduce((sum, { bytes }) => sum + bytes, 0);
  const present = await Promise.all(FILES.map(isStored));
  const missing = FILES.filter((_, i) => !present[i]).toSorted((a, b) => a.bytes - b.bytes);
  let left = missing.reduce((sum, { bytes }) => sum + bytes, 0);
  try {
    for (const file of missing) {
      answer({ stored: 1 - left / total });
      await store(file);
      left -= file.bytes;
    }
    answer({ stored: 1 });
  } catch (error) {
    const full = error instanceof DOMException && error.name === 'QuotaExceededError';
    answer({
      stored: 1 - left / total,
      trouble: full ? "the browser's storage is full" : 'waiting for a connection',
    });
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
  const handle = { store: storeAll, alone: checkAlone, update: takeOver }[event.data as Question];
  event.waitUntil(handle((answer) => event.ports[0]?.postMessage(answer)));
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
  else if (file && event.request.method === 'GET') event.respondWith(respond(file));
});
