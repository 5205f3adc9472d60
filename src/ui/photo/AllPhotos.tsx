import type { ReactNode } from 'react';
import { report } from '../../state/messages.ts';
import {
  CAN_SAVE_TO_FOLDER,
  saveToFolder,
  stopSavingToFolder,
  useFolderSave,
} from '../../state/workspace/folder.ts';
import { isPending, outputOf, statusOf, type Photo } from '../../state/workspace/photo.ts';
import { applyToAll, pause, resume, useWorkspace } from '../../state/workspace/store.ts';
import { Notices, Section } from '../parts/controls.tsx';
import { pickFolder } from '../shell/Intake.tsx';
import { discard } from './Filmstrip.tsx';

export function tally(photos: Photo[]): string {
  const failed = photos.filter((photo) => statusOf(photo, false) === 'failed').length;
  const done = `${photos.filter(outputOf).length} of ${photos.length} done`;
  return failed > 0 ? `${done}, ${failed} failed` : done;
}

export function AllPhotos(): ReactNode {
  const photos = useWorkspace((state) => state.photos);
  const folder = useFolderSave((state) => state.name);
  const located = photos.filter(({ facts }) => facts?.hasLocation).length;
  return (
    <Section title="All photos">
      <div className="buttons">
        <button onClick={applyToAll}>Apply to all</button>
        {photos.some(({ stopped }) => stopped === 'paused') ? (
          <button onClick={resume}>Resume</button>
        ) : (
          <button onClick={pause} disabled={!photos.some(isPending)}>
            Pause
          </button>
        )}
        <button onClick={pickFolder}>Add a folder</button>
        <button onClick={() => discard(photos)}>Remove all</button>
      </div>
      {CAN_SAVE_TO_FOLDER && (
        <button onClick={folder ? stopSavingToFolder : () => saveToFolder().catch(report)}>
          {folder ? `Stop saving to ${folder}` : 'Save all to a folder…'}
        </button>
      )}
      {located > 0 && <Notices texts={[`Photos that carry a location: ${located}.`]} />}
    </Section>
  );
}
