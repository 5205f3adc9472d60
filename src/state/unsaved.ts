/** Whether closing or reloading the page would lose anything. */
import { isPending, useBatch } from './batch.ts';
import { usePhoto } from './photo.ts';

type PhotoState = ReturnType<typeof usePhoto.getState>;
type BatchState = ReturnType<typeof useBatch.getState>;

export const isBusy = (photo: PhotoState, batch: BatchState): boolean =>
  photo.job.state === 'working' || photo.saving || batch.saving || batch.items.some(isPending);

export function hasUnsavedWork(): boolean {
  const [{ photo, job, saved }, batch] = [usePhoto.getState(), useBatch.getState()];
  return (
    (photo !== undefined &&
      !photo.isSample &&
      !saved &&
      (job.state === 'working' || job.state === 'done')) ||
    batch.items.some((item) => isPending(item) || (item.state === 'done' && !batch.saved))
  );
}
