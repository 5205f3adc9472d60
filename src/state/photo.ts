/** The photo screen's state. Any change to what the network is given starts it again. */
import { create } from 'zustand';
import { findModel, isShipped, takesLevel } from '../denoise/catalogue.ts';
import type { Settings } from '../denoise/denoise.ts';
import type { Progress } from '../denoise/schedule.ts';
import { naming } from '../errors.ts';
import { outputName, planSave } from '../image/formats.ts';
import type { Facts } from '../image/picture.ts';
import type { Point, Rect } from '../image/raster.ts';
import type { Scale } from '../view/scales.ts';
import type { PhotoScores } from '../worker/photo.ts';
import { Latest, settle } from './latest.ts';
import { report } from './messages.ts';
import { usePreferences } from './preferences.ts';
import { currentRecipe, useRecipe } from './recipe.ts';
import { go } from './route.ts';
import { saveAs } from './save.ts';
import { callWorker, follow, useWorker } from './worker.ts';

export type Job =
  | { state: 'working'; progress?: Progress }
  | { state: 'done'; seconds: number }
  | { state: 'stopped' }
  /** Long enough that the user should know before it starts. */
  | { state: 'waiting'; seconds: number };

export interface Photo {
  id: number;
  file: File;
  facts: Facts;
  isSample: boolean;
}

interface State {
  photo?: Photo;
  /** A file that is being read. */
  opening?: Pick<Photo, 'file' | 'isSample'> | undefined;
  job: Job;
  /** Rises whenever the result's pixels change. */
  revision: number;
  level?: number | undefined;
  /** Where the user picked the noise. */
  patch?: Rect | undefined;
  picking: boolean;
  showMap: boolean;
  mapScale?: Scale | undefined;
  reference?: File | undefined;
  scores?: PhotoScores | undefined;
  saving: boolean;
  saved: boolean;
}

export const usePhoto = create<State>(() => ({
  job: { state: 'stopped' },
  revision: 0,
  picking: false,
  showMap: false,
  saving: false,
  saved: false,
}));
const { getState: get, setState: set } = usePhoto;

const LONG_SECONDS = 30;
const [openings, jobs, scorings, mappings] = [
  new Latest(),
  new Latest(),
  new Latest(),
  new Latest(),
];

const currentSettings = (): Settings => ({ ...currentRecipe().settings, patch: get().patch });

/** Drawing shares a thread with stitching, so a fast GPU's tiles are shown several at a time. */
const REDRAW_MS = 700;
let lastRedraw = 0;

function setJob(job: Job): void {
  const isTile = job.state === 'working' && job.progress !== undefined;
  if (isTile && Date.now() - lastRedraw < REDRAW_MS) return set({ job });
  lastRedraw = isTile ? Date.now() : 0;
  set(({ revision }) => ({ job, revision: revision + 1 }));
}

async function score(): Promise<void> {
  const signal = scorings.next();
  const { scores, reference, photo } = get();
  if (!reference && !photo?.isSample) return;
  set({ scores: scores && { noisy: scores.noisy } });
  await settle(signal);
  const amounts = get().job.state === 'done' ? currentRecipe().amounts : undefined;
  const fresh = await callWorker((api) => api.photo.scores(amounts));
  if (!signal.aborted) set({ scores: fresh });
}

async function mapNoise(): Promise<void> {
  const signal = mappings.next();
  set({ mapScale: undefined });
  if (!get().showMap) return;
  const mapScale = await callWorker((api) => api.photo.mapNoise(currentSettings(), signal));
  if (!signal.aborted) set({ mapScale });
}

/** Stops what is running, and takes its result off the screen. */
function restart(job: Job): AbortSignal {
  const signal = jobs.next();
  setJob(job);
  set({ saved: false });
  score().catch(report);
  return signal;
}

export function cancel(): void {
  restart({ state: 'stopped' });
}

export async function denoise({ wait = false, confirmed = false } = {}): Promise<void> {
  const signal = restart({ state: 'working' });
  const settings = currentSettings();
  try {
    if (wait) await settle(signal);
    callWorker((api) => api.photo.level(settings)).then(
      (level) => signal.aborted || set({ level }),
      report,
    );
    if (!confirmed && !isShipped(findModel(useWorker.getState().models, settings.model))) {
      const seconds = await callWorker((api) => api.photo.expectedSeconds(settings));
      signal.throwIfAborted();
      if (seconds > LONG_SECONDS) return setJob({ state: 'waiting', seconds });
    }
    const seconds = await follow(
      signal,
      (progress: Progress) => setJob({ state: 'working', progress }),
      (api, tell) => api.photo.denoise(settings, tell, signal),
    );
    signal.throwIfAborted();
    setJob({ state: 'done', seconds });
    score().catch(report);
  } catch (error) {
    if (signal.aborted) return;
    setJob({ state: 'stopped' });
    report(error);
  }
}

/** If the file can't be read, what was open stays open. */
export async function openPhoto(file: File, isSample = false, isRestoring = false): Promise<void> {
  const signal = openings.next();
  set({ opening: { file, isSample } });
  try {
    const facts = await naming(file.name, () =>
      callWorker((api) => api.photo.open(file, isSample, signal)),
    );
    const photo = { id: (get().photo?.id ?? 0) + 1, file, facts, isSample };
    const patch = isRestoring ? get().patch : undefined;
    set({
      photo,
      patch,
      picking: false,
      level: undefined,
      reference: undefined,
      scores: undefined,
    });
    void denoise();
    mapNoise().catch(report);
    if (!isRestoring) go('photo');
  } catch (error) {
    report(error);
  } finally {
    if (!signal.aborted) set({ opening: undefined });
  }
}

export function lookAt(point: Point): void {
  callWorker((api) => api.photo.lookAt(point)).catch(report);
}

export function setPatch(patch: Rect | undefined): void {
  set({ patch, picking: false });
  // A σ that is set outright would leave the patch without effect.
  useRecipe.setState({ sigma: undefined });
  void denoise();
  mapNoise().catch(report);
}

export function showMap(shown: boolean): void {
  set({ showMap: shown });
  mapNoise().catch(report);
}

export async function setReference(file: File): Promise<void> {
  const { photo } = get();
  await naming(file.name, () => callWorker((api) => api.photo.setReference(file)));
  if (get().photo !== photo) return;
  set({ reference: file, scores: undefined });
  await score();
}

export async function download(): Promise<void> {
  const { file, facts } = get().photo!;
  const recipe = currentRecipe();
  const { revision } = get();
  set({ saving: true });
  try {
    const blob = await naming(file.name, () => callWorker((api) => api.photo.save(recipe)));
    saveAs(blob, outputName(file.name, planSave(facts, recipe.options).format));
    set({ saved: revision === get().revision });
  } finally {
    set({ saving: false });
  }
}

useRecipe.subscribe((now, before) => {
  if (!get().photo) return;
  const { patch } = get();
  if (now.sigma !== undefined || !takesLevel(findModel(useWorker.getState().models, now.model)))
    set({ patch: undefined, picking: false });
  if (now.model !== before.model || patch !== get().patch) mapNoise().catch(report);
  if ((['model', 'level', 'sigma', 'stages'] as const).some((key) => now[key] !== before[key]))
    void denoise({ wait: true });
  else if (now.amounts !== before.amounts) {
    set({ saved: false });
    score().catch(report);
  }
});

usePreferences.subscribe(({ backend }, before) => {
  if (backend !== before.backend && get().photo) void denoise();
});

useWorker.subscribe(({ generation }, before) => {
  const { opening, photo = opening, reference } = get();
  if (generation === before.generation || !photo) return;
  setJob({ state: 'working' });
  openPhoto(photo.file, photo.isSample, true)
    .then(() => reference && setReference(reference))
    .then(() =>
      opening && opening !== photo ? openPhoto(opening.file, opening.isSample) : undefined,
    )
    .catch(report);
});
