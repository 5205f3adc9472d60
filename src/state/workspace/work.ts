/** Carries the plan out, in two lanes: one for the network, and one for reading and writing files. */
import { findModel, isShipped } from '../../denoise/catalogue.ts';
import type { Progress } from '../../denoise/schedule.ts';
import { isAbort, naming } from '../../errors.ts';
import type { Glimpse } from '../../worker/photos.ts';
import { IS_HANDHELD } from '../device.ts';
import { settle } from '../latest.ts';
import { report, textOf } from '../messages.ts';
import { callWorker, follow, useWorker } from '../worker.ts';
import { keysOf, settingsOf } from './choices.ts';
import { Lane, type Task } from './lane.ts';
import { encode } from './output.ts';
import type { Photo } from './photo.ts';
import { BUDGETS, nextFileStep, nextToDenoise, toRelease } from './plan.ts';
import { photoOf, remove, update, updateAll, useWorkspace, viewedPhoto } from './store.ts';

const { getState: get, setState: set } = useWorkspace;
const BUDGET = BUDGETS[IS_HANDHELD ? 'handheld' : 'desktop'];
const LONG_SECONDS = 30;
/** Drawing shares a thread with stitching, so a fast GPU's tiles are shown several at a time. */
const REDRAW_MS = 700;
/** How long a slider must rest before each kind of work starts. */
const REST_MS = { denoise: 150, save: 400 };

let editedAt = -Infinity;
let used: number[] = [];
/** Jobs of which the user has been told that they are long. */
const announced = new Set<string>();

const markUsed = (id: number): void => void (used = [id, ...used.filter((other) => other !== id)]);

async function rest(signal: AbortSignal, milliseconds: number): Promise<void> {
  const left = editedAt + milliseconds - performance.now();
  if (left > 0) await settle(signal, left);
}

function fail(id: number, error: unknown, key?: string): void {
  if (!isAbort(error)) update(id, { failure: { text: textOf(error), key } });
}

async function denoise({ id, path, choices }: Photo, signal: AbortSignal): Promise<void> {
  const [settings, key] = [settingsOf(choices), keysOf(choices).result];
  let drawnAt = -Infinity;
  const onProgress = (progress: Progress): void => {
    const redraw = id === get().viewed && performance.now() - drawnAt > REDRAW_MS;
    if (redraw) drawnAt = performance.now();
    set(({ revision }) => ({ job: { id, progress }, revision: revision + Number(redraw) }));
  };
  set({ job: { id } });
  try {
    await rest(signal, REST_MS.denoise);
    const isSlow = !isShipped(findModel(useWorker.getState().models, settings.model));
    if (isSlow && id === get().viewed && !announced.has(id + key)) {
      const seconds = await callWorker((api) => api.photos.expectedSeconds(id, settings));
      signal.throwIfAborted();
      announced.add(id + key);
      if (seconds > LONG_SECONDS) return update(id, { stopped: seconds });
    }
    const seconds = await naming(path, () =>
      follow(signal, onProgress, (api, tell) =>
        api.photos.denoise(id, settings, id === get().viewed, tell, signal),
      ),
    );
    // Even if it was aborted too late, this is now the result that the worker holds.
    updateAll((photo) => photo.id === id && photo.held && { held: { result: { key, seconds } } });
  } catch (error) {
    fail(id, error, key);
  } finally {
    set(({ revision, viewed }) => ({ job: undefined, revision: revision + Number(id === viewed) }));
  }
}

function learn(id: number, { facts, thumbnail }: Glimpse, more?: Partial<Photo>): void {
  updateAll(
    (photo) =>
      photo.id === id && {
        facts,
        thumbnail: photo.thumbnail ?? URL.createObjectURL(thumbnail),
        ...more,
      },
  );
}

const release = (id: number): void =>
  void callWorker((api) => api.photos.release(id)).catch(report);

/** A bad file that came alone gets a message, and leaves the workspace as it was. */
function passOver(id: number, error: unknown): void {
  const { arriving, viewed, photos } = get();
  const drop = arriving.find((ids) => ids.includes(id));
  if (drop && photoOf(id)!.alone) {
    report(error);
    return remove([id]);
  }
  fail(id, error);
  const left = arriving
    .map((ids) => ids.filter((other) => other !== id))
    .filter((ids) => ids.length > 0);
  set({ arriving: left, viewed: viewed ?? (left.length > 0 ? undefined : photos[0]?.id) });
}

async function open({ id, file, path, isSample, reference }: Photo): Promise<void> {
  try {
    const glimpse = await naming(path, () =>
      callWorker((api) => api.photos.open(id, file, isSample)),
    );
    if (!photoOf(id)) return release(id);
    if (reference) await callWorker((api) => api.photos.setReference(id, reference));
    markUsed(id);
    const place = get().arriving.findIndex((drop) => drop.includes(id));
    // It comes into view, unless the user has looked elsewhere since. Later drops still may.
    if (place >= 0) set({ viewed: id, arriving: get().arriving.slice(0, place) });
    learn(id, glimpse, { held: {} });
  } catch (error) {
    if (!isAbort(error)) passOver(id, error);
  }
}

async function glimpseAt({ id, file, path }: Photo): Promise<void> {
  try {
    learn(id, await naming(path, () => callWorker((api) => api.photos.glimpse(file))));
  } catch (error) {
    fail(id, error);
  }
}

async function save(photo: Photo, signal: AbortSignal): Promise<void> {
  await rest(signal, REST_MS.save);
  await encode(photo, signal).catch((error: unknown) =>
    fail(photo.id, error, keysOf(photo.choices).file),
  );
}

const network = new Lane((): Task | undefined => {
  const photo = nextToDenoise(get());
  return (
    photo && {
      run: (signal) => denoise(photo, signal),
      isWanted() {
        const next = nextToDenoise(get());
        return (
          next?.id === photo.id && keysOf(next.choices).result === keysOf(photo.choices).result
        );
      },
    }
  );
});

const files = new Lane((): Task | undefined => {
  const { step, photo } = nextFileStep(get(), BUDGET) ?? {};
  return (
    photo && {
      run: (signal) => ({ open, save, glimpse: glimpseAt })[step!](photo, signal),
      isWanted() {
        const now = photoOf(photo.id);
        return now !== undefined && keysOf(now.choices).file === keysOf(photo.choices).file;
      },
    }
  );
});

function review(): void {
  network.review();
  const released = toRelease(get(), used, BUDGET);
  if (released.length > 0) updateAll(({ id }) => released.includes(id) && { held: undefined });
  files.review();
}

export function startWork(): void {
  useWorkspace.subscribe((now, before) => {
    if (now.viewed !== undefined && now.viewed !== before.viewed) markUsed(now.viewed);
    else if (viewedPhoto(now)?.choices !== viewedPhoto(before)?.choices)
      editedAt = performance.now();
    for (const { id, held } of before.photos) if (held && !photoOf(id, now)?.held) release(id);
    // After the other listeners, and after all the changes of one action.
    queueMicrotask(review);
  });
}
