/** Hands files to the user: one as a download or to the share sheet, or all as a ZIP. */
import { downloadZip } from 'client-zip';
import { create } from 'zustand';
import { uniqueNames } from '../../image/formats.ts';
import { IS_HANDHELD } from '../device.ts';
import { saveAs } from '../save.ts';
import { keysOf } from './choices.ts';
import { encode, fileNameOf, formatOf, pathOf } from './output.ts';
import { outputOf, type Photo } from './photo.ts';
import { updateAll, useWorkspace } from './store.ts';

export const useSaving = create(() => ({ saving: false }));

/** As they were when their files were made: a setting may have changed since. */
export function markSaved(photos: Photo[]): void {
  const keys = new Map(photos.map(({ id, choices }) => [id, keysOf(choices).file]));
  updateAll(({ id }) => keys.has(id) && { saved: keys.get(id)! });
}

async function saving(photos: Photo[], save: () => Promise<void>): Promise<void> {
  useSaving.setState({ saving: true });
  try {
    await save();
    markSaved(photos);
  } finally {
    useSaving.setState({ saving: false });
  }
}

export const download = (photo: Photo): Promise<void> =>
  saving([photo], async () => saveAs(await encode(photo), fileNameOf(photo)));

/** What the share sheet would get, on a device whose sheet takes it. */
export function shareable(photo: Photo): File | undefined {
  const blob = IS_HANDHELD && outputOf(photo);
  const file = blob && new File([blob], fileNameOf(photo), { type: `image/${formatOf(photo)}` });
  return file && navigator.canShare?.({ files: [file] }) ? file : undefined;
}

export const share = (photo: Photo): Promise<void> =>
  saving([photo], () => navigator.share({ files: [shareable(photo)!] }));

export function downloadAll(): Promise<void> {
  const photos = useWorkspace.getState().photos.filter(outputOf);
  const unique = uniqueNames();
  const files = photos.map((photo) => ({
    name: unique(pathOf(photo)),
    lastModified: new Date(photo.file.lastModified),
    input: outputOf(photo)!,
  }));
  return saving(photos, async () => saveAs(await downloadZip(files).blob(), 'denoised.zip'));
}
