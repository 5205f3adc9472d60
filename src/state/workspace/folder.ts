/** Writes results into a folder of the user's choice as they finish. It replaces nothing there. */
import { create } from 'zustand';
import { DegrainError } from '../../errors.ts';
import { uniqueNames } from '../../image/formats.ts';
import { tell } from '../messages.ts';
import { keysOf } from './choices.ts';
import { pathOf } from './output.ts';
import { isPending, outputOf, type Photo } from './photo.ts';
import { markSaved } from './saving.ts';
import { useWorkspace } from './store.ts';

declare global {
  interface Window {
    showDirectoryPicker?(options: { mode: string }): Promise<FileSystemDirectoryHandle>;
  }
}

export const CAN_SAVE_TO_FOLDER: boolean = 'showDirectoryPicker' in window;

/** Set while results are going to a folder. */
export const useFolderSave = create<{ name?: string | undefined }>(() => ({}));

export const stopSavingToFolder = (): void => useFolderSave.setState({ name: undefined });

async function write(root: FileSystemDirectoryHandle, photo: Photo): Promise<void> {
  const parts = pathOf(photo).split('/');
  const [wanted, unique] = [parts.pop()!, uniqueNames()];
  let folder = root;
  for (const part of parts) folder = await folder.getDirectoryHandle(part, { create: true });
  const isTaken = (name: string): Promise<boolean> =>
    folder.getFileHandle(name).then(
      () => true,
      (error: Error) => error.name === 'TypeMismatchError',
    );
  let name = unique(wanted);
  while (await isTaken(name)) name = unique(wanted);
  const handle = await folder.getFileHandle(name, { create: true });
  try {
    await outputOf(photo)!
      .stream()
      .pipeTo(await handle.createWritable());
  } catch (error) {
    await folder.removeEntry(name);
    throw error;
  }
}

const nextChange = (): Promise<unknown> =>
  new Promise((resolve) => {
    const stops = [useWorkspace, useFolderSave].map((store) =>
      store.subscribe(() => resolve(stops.map((stop) => stop()))),
    );
  });

export async function saveToFolder(): Promise<void> {
  const root = await window.showDirectoryPicker!({ mode: 'readwrite' });
  const mine = { name: root.name || 'the folder' };
  useFolderSave.setState(mine, true);
  const written = new Set<string>();
  const keyOf = ({ id, choices }: Photo): string => id + keysOf(choices).file;
  try {
    while (useFolderSave.getState() === mine) {
      const { photos } = useWorkspace.getState();
      const photo = photos.find((one) => outputOf(one) && !written.has(keyOf(one)));
      if (photo) {
        await write(root, photo).catch((cause: unknown) => {
          const text = `${pathOf(photo)} could not be written to ${mine.name}. The disk may be full, or the folder gone.`;
          throw new DegrainError('storage', text, { cause });
        });
        written.add(keyOf(photo));
        markSaved([photo]);
      } else if (photos.some(isPending)) await nextChange();
      else return tell(`Files saved to ${mine.name}: ${written.size}.`);
    }
  } finally {
    if (useFolderSave.getState() === mine) stopSavingToFolder();
  }
}
