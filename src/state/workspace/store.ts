/** The workspace's photos, and what the user can do to them. `work.ts` follows this store. */
import { create } from 'zustand';
import type { Progress } from '../../denoise/schedule.ts';
import { tell } from '../messages.ts';
import { usePreferences } from '../preferences.ts';
import { useWorker } from '../worker.ts';
import { fitted, keysOf, lookOf, UNCHANGED, type Choices } from './choices.ts';
import { isDenoised, isPending, type Entry, type Photo } from './photo.ts';

export interface Workspace {
  photos: Photo[];
  viewed: number | undefined;
  /** Drops of which nothing has opened yet, newest first. The first photo to open comes into view. */
  arriving: number[][];
  /** Those whose place in the filmstrip is on screen. */
  inSight: number[];
  /** The model that new photos start with. */
  model: string;
  /** Where the network is at work. */
  job?: { id: number; progress?: Progress } | undefined;
  /** Rises whenever a result's pixels change. */
  revision: number;
}

export const useWorkspace = create<Workspace>(() => ({
  photos: [],
  viewed: undefined,
  arriving: [],
  inSight: [],
  model: UNCHANGED.model,
  revision: 0,
}));
const { getState: get, setState: set } = useWorkspace;

export const photoOf = (id: number | undefined, { photos } = get()): Photo | undefined =>
  photos.find((photo) => photo.id === id);
export const viewedPhoto = (state = get()): Photo | undefined => photoOf(state.viewed, state);

/** Changes the photos for which `change` gives anything. */
export function updateAll(change: (photo: Photo) => Partial<Photo> | false | undefined): void {
  set(({ photos }) => ({
    photos: photos.map((photo) => {
      const part = change(photo);
      return part ? { ...photo, ...part } : photo;
    }),
  }));
}

export const update = (id: number, part: Partial<Photo>): void =>
  updateAll((photo) => photo.id === id && part);

let lastId = 0;

export function addPhotos(entries: Entry[], isSample = false): void {
  const { removeLocation } = usePreferences.getState();
  const choices = { ...UNCHANGED, model: get().model, removeLocation };
  const added = entries.map((entry): Photo => ({
    ...entry,
    id: ++lastId,
    isSample,
    alone: entries.length === 1,
    choices,
  }));
  set(({ photos, arriving }) => ({
    photos: [...photos, ...added],
    arriving: [added.map(({ id }) => id), ...arriving],
  }));
}

export const view = (id: number): void => set({ viewed: id, arriving: [] });

export function viewNext(step: number): void {
  const { photos } = get();
  const next = photos[photos.indexOf(viewedPhoto()!) + step];
  if (next) view(next.id);
}

export function remove(ids: number[]): void {
  const { photos, viewed, arriving } = get();
  const stays = (id: number): boolean => !ids.includes(id);
  for (const { id, thumbnail } of photos)
    if (thumbnail && !stays(id)) URL.revokeObjectURL(thumbnail);
  const left = photos.filter(({ id }) => stays(id));
  set({
    photos: left,
    viewed: viewed && (left.find(({ id }) => id >= viewed) ?? left.at(-1))?.id,
    arriving: arriving.map((drop) => drop.filter(stays)).filter((drop) => drop.length > 0),
  });
}

function changed(photo: Photo, part: Partial<Choices>): Partial<Photo> {
  const choices = fitted({ ...photo.choices, ...part }, useWorker.getState().models);
  const same = keysOf(choices).result === keysOf(photo.choices).result;
  return { choices, ...(!same && typeof photo.stopped === 'number' && { stopped: undefined }) };
}

/** For the photo in view. Whatever changes the network's result also starts it again. */
export function choose(part: Partial<Choices>): void {
  const photo = viewedPhoto();
  if (!photo) return;
  const change = changed(photo, part);
  const same = keysOf(change.choices!).result === keysOf(photo.choices).result;
  update(photo.id, same ? change : { ...change, stopped: undefined });
}

/** A picked patch and brush strokes mean nothing on another photo, and stay where they are. */
export function applyToAll(): void {
  const { choices } = viewedPhoto()!;
  const { format, quality } = choices;
  updateAll((photo) => changed(photo, { ...lookOf(choices), format, quality }));
}

export function chooseModelForAll(model: string): void {
  set({ model });
  choose({ model });
}

export const cancel = (id: number): void => update(id, { stopped: 'cancelled' });
export const start = (id: number): void => update(id, { stopped: undefined, failure: undefined });

export const pause = (): void =>
  updateAll((photo) => isPending(photo) && !isDenoised(photo) && { stopped: 'paused' });
export const resume = (): void =>
  updateAll(({ stopped }) => stopped === 'paused' && { stopped: undefined });

usePreferences.subscribe(({ removeLocation, backend }, before) => {
  if (removeLocation !== before.removeLocation)
    updateAll((photo) => changed(photo, { removeLocation }));
  // So that the user sees the chosen back end at work.
  if (backend !== before.backend)
    updateAll(({ id, held }) => id === get().viewed && { held: held && {}, output: undefined });
});

useWorker.subscribe(({ models, generation }, before) => {
  if (generation !== before.generation) updateAll(() => ({ held: undefined }));
  if (models === before.models) return;
  const isGone = (model: string): boolean => !models.some(({ id }) => id === model);
  if (isGone(get().model)) set({ model: UNCHANGED.model });
  if (get().photos.some(({ choices }) => isGone(choices.model)))
    tell('The photos that used that model now use the default one.');
  updateAll((photo) => isGone(photo.choices.model) && changed(photo, {}));
});
