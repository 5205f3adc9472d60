/** What is measured of the photo in view: its noise, and its scores against a reference. */
import { naming } from '../../errors.ts';
import type { Point } from '../../image/raster.ts';
import type { Scale } from '../../view/scales.ts';
import type { PhotoScores } from '../../worker/photos.ts';
import { useMeasured } from '../measured.ts';
import { report } from '../messages.ts';
import { callWorker } from '../worker.ts';
import { keysOf, recipeOf, settingsOf } from './choices.ts';
import { isDenoised, type Photo } from './photo.ts';
import { update } from './store.ts';

export const useLevel = ({ id, held, choices }: Photo): number | undefined =>
  useMeasured(held && ['level', id, choices.model, choices.patch], 0, () =>
    callWorker((api) => api.photos.level(id, settingsOf(choices))),
  ).value;

export const useNoiseMap = ({ id, held, choices }: Photo, shown: boolean): Scale | undefined =>
  useMeasured(held && shown && ['map', id, choices.model, choices.patch], 0, (signal) =>
    callWorker((api) => api.photos.mapNoise(id, settingsOf(choices), signal)),
  ).value;

export function useScores(photo: Photo): PhotoScores | undefined {
  const { id, held, choices, facts, reference, isSample } = photo;
  const done = isDenoised(photo);
  const { name, size, lastModified } = reference ?? {};
  const inputs = ['scores', id, name, size, lastModified, done && keysOf(choices).file];
  return useMeasured(held && (reference || isSample) && inputs, 150, () =>
    callWorker((api) => api.photos.scores(id, done ? recipeOf(choices, facts!) : undefined)),
  ).value;
}

export async function setReference(id: number, file: File | undefined): Promise<void> {
  await naming(file?.name ?? '', () => callWorker((api) => api.photos.setReference(id, file)));
  update(id, { reference: file });
}

export function lookAt(id: number, point: Point): void {
  callWorker((api) => api.photos.lookAt(id, point)).catch(report);
}
