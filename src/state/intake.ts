/** Where dropped, pasted, picked and shared files go. */
import { fromEvent, type FileWithPath } from 'file-selector';
import { startsLikeCheckpoint } from '../checkpoints/pth.ts';
import { looksLikePicture } from '../image/formats.ts';
import { dismissErrors, report, tell } from './messages.ts';
import { addModel } from './models.ts';
import { openFolder, openSubject } from './playground.ts';
import { go, useRoute } from './route.ts';
import { sampleFile, type Sample } from './samples.ts';
import type { Entry } from './workspace/photo.ts';
import { addPhotos } from './workspace/store.ts';

export const entriesOf = (files: Iterable<File>): Entry[] =>
  Array.from(files, (file) => ({ file, path: file.webkitRelativePath || file.name }));

// file-selector would read a folder through this, with which Chromium hides files that have odd names.
Reflect.deleteProperty(DataTransferItem.prototype, 'getAsFileSystemHandle');

export const droppedEntries = async (drop: DragEvent): Promise<Entry[]> =>
  ((await fromEvent(drop)) as FileWithPath[]).map((file) => ({
    file,
    path: file.path!.replace(/^\.?\//, ''),
  }));

/** By its first bytes. The name counts too, so that a download that went wrong is explained as one. */
async function isCheckpoint({ file }: Entry): Promise<boolean> {
  const head = await file
    .slice(0, 512)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  return startsLikeCheckpoint(new Uint8Array(head)) || /\.(pth?|ckpt)(\.tar)?$/i.test(file.name);
}

export async function receive(all: Entry[]): Promise<void> {
  dismissErrors();
  const inFolder = ({ path }: Entry): boolean => path.includes('/');
  const pictures: Entry[] = [];
  for (const entry of all) {
    if (inFolder(entry)) {
      if (looksLikePicture(entry.path)) pictures.push(entry);
    } else if (await isCheckpoint(entry)) await addModel(entry.file).catch(report);
    else pictures.push(entry);
  }
  const skipped = all.filter(
    (entry) => inFolder(entry) && !looksLikePicture(entry.path) && !entry.file.name.startsWith('.'),
  );
  if (skipped.length > 0) {
    tell(
      `Left out ${skipped.length} of the folder's files, such as ${skipped[0]!.path}, that are not pictures Degrain reads.`,
    );
  }
  const [first] = pictures;
  if (!first) return all.length === 0 ? tell('There were no files in that.') : undefined;
  const single = pictures.length === 1 && !inFolder(first);
  const { screen } = useRoute.getState();
  if (screen === 'playground') return single ? openSubject(first.file) : openFolder(pictures);
  go('photo');
  addPhotos(
    pictures.toSorted((a, b) => a.path.localeCompare(b.path, undefined, { numeric: true })),
  );
}

export async function addSample(sample: Sample): Promise<void> {
  dismissErrors();
  addPhotos(entriesOf([await sampleFile(sample)]), true);
}
