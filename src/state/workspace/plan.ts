/** What to work on next, and whose pixels to let go. The photo in view goes first. */
import { failureOf, isActive, isDenoised, isPending, outputOf, type Photo } from './photo.ts';
import type { Workspace } from './store.ts';

/** For originals and results together. Photos that are being worked on are held in any case. */
export interface Budget {
  photos: number;
  bytes: number;
}

export const BUDGETS = {
  desktop: { photos: 12, bytes: 600e6 },
  handheld: { photos: 12, bytes: 200e6 },
};

export interface FileStep {
  step: 'open' | 'save' | 'glimpse';
  photo: Photo;
}

const bytesOf = ({ facts }: Photo): number =>
  facts ? 2 * facts.width * facts.height * facts.bands * Math.ceil(facts.bits / 8) : 0;
const total = (photos: Photo[]): number => photos.reduce((sum, photo) => sum + bytesOf(photo), 0);

function viewedFirst({ photos, viewed }: Workspace): Photo[] {
  return [...photos.filter(({ id }) => id === viewed), ...photos.filter(({ id }) => id !== viewed)];
}

/** The photo in view needs its result in memory. The others need only their files. */
const needsNetwork = (photo: Photo, { viewed }: Workspace): boolean =>
  isActive(photo) && !isDenoised(photo) && (photo.id === viewed || !outputOf(photo));

export function nextToDenoise(state: Workspace): Photo | undefined {
  const ready = viewedFirst(state).filter((photo) => photo.held && needsNetwork(photo, state));
  const running = ready.find(({ id }) => id === state.job?.id);
  return ready[0]?.id === state.viewed ? ready[0] : (running ?? ready[0]);
}

/** Decoding the next photo and encoding the last go on while the network runs. */
export function nextFileStep(state: Workspace, budget: Budget): FileStep | undefined {
  const { viewed, arriving, inSight, job } = state;
  const photos = viewedFirst(state);
  const first = (
    step: FileStep['step'],
    wants: (photo: Photo) => unknown,
  ): FileStep | undefined => {
    const photo = photos.find(wants);
    return photo && { step, photo };
  };
  const busy = photos.filter((photo) => photo.held && (photo.id === viewed || isPending(photo)));
  const waiting = busy.some((photo) => isPending(photo) && photo.id !== job?.id);
  // A photo of unknown size is taken to be as large as the largest in hand.
  const fits = (photo: Photo): boolean =>
    !job || total(busy) + (bytesOf(photo) || Math.max(...busy.map(bytesOf))) <= budget.bytes;
  const next = photos.find((photo) => !photo.held && isPending(photo));
  return (
    first('open', ({ id }) => id === arriving[0]?.[0]) ??
    first('open', (photo) => photo.id === viewed && !photo.held && !failureOf(photo)) ??
    first('save', (photo) => isDenoised(photo) && isPending(photo)) ??
    first('open', (photo) => photo === next && !waiting && fits(photo)) ??
    first('glimpse', (p) => !p.facts && !failureOf(p) && inSight.includes(p.id) && fits(p))
  );
}

/** `used` has the ids of the photos that were last in view or opened, newest first. */
export function toRelease(state: Workspace, used: number[], budget: Budget): number[] {
  const { photos, viewed, job } = state;
  const isNeeded = (photo: Photo): boolean =>
    [viewed, job?.id].includes(photo.id) || (isDenoised(photo) && isPending(photo));
  const held = photos.filter((photo) => photo.held);
  const kept = held.filter(isNeeded);
  const others = held
    .filter((photo) => !isNeeded(photo))
    .toSorted((a, b) => used.indexOf(a.id) - used.indexOf(b.id));
  const released = [];
  for (const photo of others) {
    if (kept.length < budget.photos && total([...kept, photo]) <= budget.bytes) kept.push(photo);
    else released.push(photo.id);
  }
  return released;
}
