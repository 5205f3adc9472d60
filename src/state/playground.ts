/** The playground's settings, kept in the URL, and the picture or folder that it works on. */
import { create } from 'zustand';
import { DegrainError, isAbort, naming } from '../errors.ts';
import type { Size } from '../image/raster.ts';
import type { PaneId } from '../worker/playground.ts';
import { Latest } from './latest.ts';
import { tell, textOf } from './messages.ts';
import { useRoute } from './route.ts';
import { sampleFile, type Sample } from './samples.ts';
import { saveAs } from './save.ts';
import { fromQuery, toQuery, type Setup } from './setup.ts';
import { callWorker, useWorker } from './worker.ts';
import type { Entry } from './workspace/photo.ts';

export interface Subject extends Size {
  id: number;
  cropped: boolean;
  /** The user's own picture, which no link can hold. */
  own?: File | undefined;
}

export interface Folder {
  id: number;
  files: Map<string, File>;
}

const PREFIX = '#/playground?';
const inUrl = (): Setup =>
  fromQuery(location.hash.startsWith(PREFIX) ? location.hash.slice(PREFIX.length) : '');

export const usePlayground = create<{
  setup: Setup;
  subject?: Subject | undefined;
  folder?: Folder;
  /** Why the sample could not be loaded. */
  failure?: string | undefined;
}>(() => ({ setup: inUrl() }));
const { getState: get, setState: set } = usePlayground;

const openings = new Latest();
let lastOpening: Promise<void> | undefined;
let lastId = 0;
let timer: ReturnType<typeof setTimeout>;

/** Stands in the address for the user's own picture, so that a link to a sample can be told from it. */
const OWN = 'sample=own';

function hash(): string {
  const { setup, subject } = get();
  return PREFIX + toQuery(setup).replace(/sample=\w+/, (sample) => (subject?.own ? OWN : sample));
}

/** Not at once: browsers limit how often the URL may change, and a slider would pass the limit. */
export function writeUrl(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (useRoute.getState().screen === 'playground') history.replaceState(null, '', hash());
  }, 100);
}

export async function copyLink(): Promise<void> {
  await navigator.clipboard
    .writeText(new URL(hash(), location.href).href)
    .catch((cause: unknown) => {
      throw new DegrainError(
        'storage',
        'The browser would not copy it. Copy the address instead.',
        { cause },
      );
    });
  const own = get().subject?.own;
  tell(own ? `Copied, with the settings but without ${own.name}.` : 'The link is copied.');
}

export function change(part: Partial<Setup>): void {
  set({ setup: { ...get().setup, ...part } });
  writeUrl();
}

async function load(own?: File): Promise<void> {
  const signal = openings.next();
  const file = own ?? (await sampleFile(get().setup.sample));
  signal.throwIfAborted();
  const size = await naming(file.name, () =>
    callWorker((api) => api.playground.open(file, signal)),
  );
  set({ subject: { ...size, own, id: ++lastId }, failure: undefined });
  writeUrl();
}

export function openSubject(own?: File): Promise<void> {
  return (lastOpening = load(own));
}

/** If that fails, no other picture's figures may stand under the sample's name. */
function openSample(): Promise<void> {
  set({ failure: undefined });
  return openSubject().catch((error: unknown) => {
    if (!isAbort(error)) set({ subject: undefined, failure: textOf(error) });
  });
}

/** Opens the sample, unless a picture is open or one that was dropped early is on its way. */
export async function ensureSubject(): Promise<void> {
  const awaited = lastOpening;
  await awaited?.catch(() => {});
  if (!get().subject && awaited === lastOpening) await openSample();
}

export function chooseSample(sample: Sample): void {
  change({ sample });
  void openSample();
}

export async function savePane(id: PaneId): Promise<void> {
  saveAs(await callWorker((api) => api.playground.save(id)), `${id}.png`);
}

export function openFolder(entries: Entry[]): void {
  // Paths start below the dropped folder, as they do for `degrain eval`.
  const [top] = entries[0]!.path.split('/');
  const strip = !/^noisy$/i.test(top!) && entries.every(({ path }) => path.startsWith(`${top}/`));
  const files = new Map(
    entries.map(({ path, file }) => [strip ? path.slice(top!.length + 1) : path, file]),
  );
  set({ folder: { files, id: ++lastId } });
  change({ view: 'folder' });
}

addEventListener('hashchange', () => {
  if (!location.hash.startsWith(PREFIX)) return writeUrl();
  const [setup, { setup: before, subject }] = [inUrl(), get()];
  set({ setup });
  if (subject?.own ? !location.hash.includes(OWN) : subject && setup.sample !== before.sample)
    void openSample();
});

useWorker.subscribe(({ generation }, before) => {
  const { subject } = get();
  if (generation === before.generation || !subject) return;
  set({ subject: undefined });
  openSubject(subject.own).catch(openSample);
});
