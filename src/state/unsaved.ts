/** Whether closing or reloading the page would lose anything. */
import { isPending, isUnsaved, outputOf } from './workspace/photo.ts';
import { useSaving } from './workspace/saving.ts';
import { useWorkspace } from './workspace/store.ts';

export function useIsBusy(): boolean {
  const pending = useWorkspace(({ photos }) => photos.some(isPending));
  return useSaving(({ saving }) => saving) || pending;
}

/** Resolves once a photo is ready to be saved, or none is waiting. */
export const firstPhotoDone = (): Promise<void> =>
  new Promise((resolve) => {
    const check = (): void => {
      const { photos } = useWorkspace.getState();
      if (photos.some(isPending) && !photos.some(outputOf)) return;
      stop();
      resolve();
    };
    const stop = useWorkspace.subscribe(check);
    check();
  });

export const hasUnsavedWork = (): boolean => useWorkspace.getState().photos.some(isUnsaved);
