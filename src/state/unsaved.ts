/** Whether closing or reloading the page would lose anything. */
import { isPending, isUnsaved } from './workspace/photo.ts';
import { useSaving } from './workspace/saving.ts';
import { useWorkspace } from './workspace/store.ts';

export function useIsBusy(): boolean {
  const pending = useWorkspace(({ photos }) => photos.some(isPending));
  return useSaving(({ saving }) => saving) || pending;
}

export const hasUnsavedWork = (): boolean => useWorkspace.getState().photos.some(isUnsaved);
