/** The page's side of the service worker: isolation, offline files, updates and installing. */
import { create } from 'zustand';
import {
  gpuRuntime,
  SHARED_CACHE,
  type Answer,
  type Question,
  type Stock,
} from '../hosting/protocol.ts';
import { tell } from './messages.ts';
import { useWorker } from './worker.ts';

interface InstallPrompt extends Event {
  prompt(): Promise<unknown>;
}

/** The stock is absent without a service worker, and until storing has begun. */
export const useOffline = create<
  Partial<Stock> & { update?: ServiceWorker; install?: InstallPrompt | undefined }
>(() => ({}));
const set = useOffline.setState;

const RELOADED = 'degrain-reloaded';
const UPDATING = 'degrain-updating';
/** Long enough for the browser's own requests, for the icon and the manifest, to end. */
const QUIET_MS = 1000;
const RETRY_MS = 5000;
const UPDATE_CHECK_MS = 3_600_000;

const register = (): Promise<ServiceWorkerRegistration> =>
  navigator.serviceWorker.register('service-worker.js');

function ask(worker: ServiceWorker, question: Question, onAnswer: (answer: Answer) => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.addEventListener('message', ({ data }) => onAnswer(data));
  port1.start();
  worker.postMessage(question, [port2]);
}

/** Resolves to why the app can't run here, if it can't. Never resolves if it reloads the page. */
export async function ensureIsolation(): Promise<string | undefined> {
  if (crossOriginIsolated) return void sessionStorage.removeItem(RELOADED);
  if (!isSecureContext) return 'This page was not loaded over HTTPS or from localhost.';
  if (window.top !== window) return 'This page is inside a frame. Open it in a tab of its own.';
  const noHeaders = 'The server does not send the isolation headers';
  if (!navigator.serviceWorker)
    return `${noHeaders}, and this browser window allows no service worker to add them. Private windows often don't.`;
  if (sessionStorage.getItem(RELOADED)) {
    sessionStorage.removeItem(RELOADED);
    return `${noHeaders}, and this browser did not accept them from the service worker.`;
  }
  const registration = await register().catch(() => undefined);
  const installing = registration?.installing;
  const failed = new Promise((resolve) =>
    installing?.addEventListener(
      'statechange',
      () => installing.state === 'redundant' && resolve(undefined),
    ),
  );
  if (!registration || !(await Promise.race([navigator.serviceWorker.ready, failed]))) {
    return `${noHeaders}, and the service worker that would add them could not be installed.`;
  }
  sessionStorage.setItem(RELOADED, 'yes');
  location.reload();
  return new Promise(() => {});
}

let timer: ReturnType<typeof setTimeout>;
let storing: ServiceWorkerRegistration | undefined;

/** Asks again until everything is stored: the browser may stop a service worker at any time. */
export function storeForOffline(models: string[] = []): void {
  if (!storing) return;
  clearTimeout(timer);
  timer = setTimeout(() => storeForOffline(), RETRY_MS);
  const runtime = useWorker.getState().backend?.device === 'gpu' ? [gpuRuntime()] : [];
  ask(storing.active!, { store: [...runtime, ...models] }, (answer) => {
    if (!('stored' in answer)) return;
    // A trouble shows until there is progress.
    const stuck = !answer.trouble && answer.stored === useOffline.getState().stored;
    set(stuck ? { parts: answer.parts } : answer);
    if (answer.stored === 1) clearTimeout(timer);
  });
}

/** Firefox asks the user about it, so this follows only installing the app or adding a model. */
export function keepStorage(): void {
  navigator.storage?.persist?.().catch(() => {});
}

/** Storing waits for `quiet`, so that nothing is fetched ahead of what the first photo needs. */
export async function startOffline(quiet: Promise<unknown>): Promise<void> {
  addEventListener('beforeinstallprompt', (event) => {
    event.preventDefault();
    set({ install: event as InstallPrompt });
  });
  addEventListener('appinstalled', () => {
    set({ install: undefined });
    keepStorage();
  });
  if (import.meta.env.DEV || !navigator.serviceWorker) return;
  const registration = await register().catch(() => navigator.serviceWorker.getRegistration());
  if (!registration) return;
  const offer = (): void => {
    if (registration.waiting && registration.active) set({ update: registration.waiting });
  };
  const watch = (): void => registration.installing?.addEventListener('statechange', offer);
  registration.addEventListener('updatefound', watch);
  watch();
  offer();
  setInterval(() => registration.update().catch(() => {}), UPDATE_CHECK_MS);
  [storing] = await Promise.all([navigator.serviceWorker.ready, quiet]);
  storeForOffline();
  // The browser may have cleared its storage while this tab was in the background.
  document.addEventListener('visibilitychange', () => document.hidden || storeForOffline());
}

const isAlone = (worker: ServiceWorker, question: Question): Promise<boolean> =>
  new Promise((resolve) =>
    ask(worker, question, (answer) => resolve('alone' in answer && answer.alone)),
  );

/**
 * Reloads, and leaves the rest to `finishUpdate`. A request during the handover makes Chromium put
 * it off, and the app's workers may make one at any time. The user may also decline to reload.
 */
export async function beginUpdate(): Promise<void> {
  if (!(await isAlone(useOffline.getState().update!, 'alone')))
    return tell(
      "Close Degrain's other tabs and windows first: they still use this version's files.",
    );
  sessionStorage.setItem(UPDATING, 'yes');
  location.reload();
}

/** Call before the app starts. Never resolves if the new version takes over: the page reloads. */
export async function finishUpdate(onStart: () => void): Promise<void> {
  if (!sessionStorage.getItem(UPDATING)) return;
  sessionStorage.removeItem(UPDATING);
  navigator.serviceWorker.addEventListener('controllerchange', () => location.reload());
  const waiting = (await navigator.serviceWorker.getRegistration())?.waiting;
  if (!waiting) return;
  onStart();
  await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
  if (await isAlone(waiting, 'update')) await new Promise(() => {});
}

/** Files that another app shared, which the service worker has left for the page. */
export async function takeSharedFiles(): Promise<File[]> {
  if (!(await caches.has(SHARED_CACHE))) return [];
  const responses = await (await caches.open(SHARED_CACHE)).matchAll();
  const forms = await Promise.all(responses.map((response) => response.formData()));
  await caches.delete(SHARED_CACHE);
  return forms.flatMap((form) => form.getAll('photos')).filter((value) => value instanceof File);
}
