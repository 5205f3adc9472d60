/** A queue of files, done one at a time. Only each one's encoded result is kept. */
import { downloadZip } from 'client-zip';
import { create } from 'zustand';
import type { Recipe } from '../denoise/recipe.ts';
import type { Progress } from '../denoise/schedule.ts';
import { isAbort, naming } from '../errors.ts';
import { outputName, planSave, uniqueNames } from '../image/formats.ts';
import type { Facts } from '../image/picture.ts';
import type { BatchNews } from '../worker/batch.ts';
import { Latest } from './latest.ts';
import { textOf } from './messages.ts';
import { currentRecipe } from './recipe.ts';
import { go } from './route.ts';
import { saveAs } from './save.ts';
import { follow } from './worker.ts';

/** A file, with its path from the folder that was dropped. */
export interface Entry {
  file: File;
  path: string;
}

export interface Item extends Entry {
  id: number;
  state: 'waiting' | 'working' | 'done' | 'failed' | 'cancelled';
  facts?: Facts;
  thumbnail?: ImageBitmap;
  progress?: Progress | undefined;
  result?: Blob | undefined;
  error?: string;
}

export const useBatch = create<{ items: Item[]; recipe: Recipe; saving: boolean; saved: boolean }>(
  () => ({
    items: [],
    recipe: currentRecipe(),
    saving: false,
    saved: false,
  }),
);
const { getState: get, setState: set } = useBatch;

export const isPending = ({ state }: Item): boolean => state === 'waiting' || state === 'working';

const conversions = new Latest();
let lastId = 0;
let running = false;

function update(which: (item: Item) => boolean, change: Partial<Item>): void {
  set(({ items }) => ({
    items: items.map((item) => (which(item) ? { ...item, ...change } : item)),
  }));
}

async function drain(): Promise<void> {
  if (running) return;
  running = true;
  for (let next; (next = get().items.find(({ state }) => state === 'waiting'));) {
    const { id, file, path } = next;
    // An item that was cancelled or sent back to the queue meanwhile takes no more news.
    const stillWorking = (item: Item): boolean => item.id === id && item.state === 'working';
    update((item) => item.id === id, { state: 'working', progress: undefined });
    try {
      const signal = conversions.next();
      const onNews = (news: BatchNews): void => update(stillWorking, news);
      const result = await naming(path, () =>
        follow(signal, onNews, (api, tell) => api.convert(file, get().recipe, tell, signal)),
      );
      update(stillWorking, { state: 'done', result });
      set({ saved: false });
    } catch (error) {
      update(
        stillWorking,
        isAbort(error) ? { state: 'waiting' } : { state: 'failed', error: textOf(error) },
      );
    }
  }
  running = false;
}

function interrupt(which: (item: Item) => boolean, change: Partial<Item>): void {
  if (get().items.some((item) => item.state === 'working' && which(item))) conversions.next();
  update(which, change);
  void drain();
}

export function addToBatch(entries: Entry[]): void {
  const added = entries.map((entry): Item => ({ ...entry, id: ++lastId, state: 'waiting' }));
  set(({ items, recipe }) => ({
    items: [...items, ...added],
    recipe: items.length > 0 ? recipe : currentRecipe(),
  }));
  go('batch');
  void drain();
}

/** One item, or all. */
export const cancelItems = (id?: number): void =>
  interrupt((item) => isPending(item) && (id ?? item.id) === item.id, { state: 'cancelled' });

export const retry = (id?: number): void =>
  interrupt((item) => (id === undefined ? item.state === 'cancelled' : item.id === id), {
    state: 'waiting',
  });

export function redoWithCurrentRecipe(): void {
  set({ recipe: currentRecipe() });
  interrupt(({ state }) => state !== 'cancelled', { state: 'waiting', result: undefined });
}

export function clearBatch(): void {
  cancelItems();
  set({ items: [] });
}

export async function downloadAll(): Promise<void> {
  const { items, recipe } = get();
  const unique = uniqueNames();
  const files = items
    .filter(({ state }) => state === 'done')
    .map(({ path, file, facts, result }) => ({
      // Nothing in a name may lead out of the folder that the archive is unpacked in.
      name: unique(
        outputName(
          path.replace(/[\\:\p{Cc}]/gu, '_').replace(/(^|\/)\.\.(?=\/)|^\//g, '$1_'),
          planSave(facts!, recipe.options).format,
        ),
      ),
      lastModified: new Date(file.lastModified),
      input: result!,
    }));
  set({ saving: true });
  try {
    saveAs(await downloadZip(files).blob(), 'denoised.zip');
    set({ saved: items === get().items });
  } finally {
    set({ saving: false });
  }
}
