/** The playground's settings, kept in the URL, and the picture or folder that it works on. */
import { create } from 'zustand';
import { naming } from '../errors.ts';
import type { Size } from '../image/raster.ts';
import type { PaneId } from '../worker/playground.ts';
import { Latest } from './latest.ts';
import { report } from './messages.ts';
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
}>(() => ({ setup: inUrl() }));
const { getState: get, setState: set } = usePlayground;

const openings = new Latest();
let lastOpening: Promise<void> | undefined;
let lastId = 0;
let timer: ReturnType<typeof setTimeout>;

/** Not at once: browsers limit how often the URL may change, and a slider would pass the limit. */
export function writeUrl(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (useRoute.getState().screen === 'playground')
      history.replaceState(null, '', PREFIX + toQuery(get().setup));
  }, 100);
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
  set({ subject: { ...size, own, id: ++lastId } });
}

export function openSubject(own?: File): Promise<void> {
  return (lastOpening = load(own));
}

/** Opens the sample, unless a picture is open or one that was dropped early is on its way. */
export async function ensureSubject(): Promise<void> {
  const awaited = lastOpening;
  await awaited?.catch(() => {});
  if (!get().subject && awaited === lastOpening) await openSubject();
}

export function chooseSample(sample: Sample): void {
  change({ sample });
  openSubject().catch(report);
}

export async function savePane(id: PaneId): Promise<void> {
  saveAs(await callWorker((api) => api.playground.save(id)), `${id}.png`);
}

export function openFolder(entries: Entry[]): void {
  // Paths start below the dropped folder, as they do for `degrain eval`.
  const [top] = entries[0]!.path.split('/');
  const strip =
    !/^(gt|noisy)$/i.test(top!) && entries.every(({ path }) => path.startsWith(`${top}/`));
  const files = new Map(
    entries.map(({ path, file }) => [strip ? path.slice(top!.length + 1) : path, file]),
  );
  set({ folder: { files, id: ++lastId } });
  change({ view: 'folder' });
}

addEventListener('hashchange', () => {
  if (!location.hash.startsWith(PREFIX)) return;
  const [setup, { setup: before, subject }] = [inUrl(), get()];
  set({ setup });
  if (subject && setup.sample !== before.sample) openSubject().catch(report);
});

useWorker.subscribe(({ generation }, before) => {
  const { subject } = get();
  if (generation === before.generation || !subject) return;
  set({ subject: undefined });
  openSubject(subject.own).catch(report);
});
