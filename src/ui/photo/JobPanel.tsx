import { Download, FolderArchive, LoaderCircle, Share } from 'lucide-react';
import type { ReactNode } from 'react';
import { bytesText, durationText } from '../../metrics/format.ts';
import { report } from '../../state/messages.ts';
import {
  failureOf,
  isDenoised,
  isPending,
  outputOf,
  type Photo,
} from '../../state/workspace/photo.ts';
import {
  download,
  downloadAll,
  share,
  shareable,
  useSaving,
} from '../../state/workspace/saving.ts';
import { cancel, start, useWorkspace, type Workspace } from '../../state/workspace/store.ts';
import { tally } from './AllPhotos.tsx';

function describe(photo: Photo, job: Workspace['job']): string {
  const { stopped, held } = photo;
  if (isDenoised(photo)) return `Denoised in ${held!.result!.seconds.toFixed(1)} s`;
  if (typeof stopped === 'number') return `This will take about ${durationText(stopped)}`;
  if (stopped) return 'Stopped';
  return job?.progress ? `Denoising, ${durationText(job.progress.secondsLeft)} left` : 'Denoising…';
}

export function JobPanel({ photo, several }: { photo: Photo; several: boolean }): ReactNode {
  const { id, stopped } = photo;
  const job = useWorkspace((state) => (state.job?.id === id ? state.job : undefined));
  const photos = useWorkspace((state) => state.photos);
  const arriving = useWorkspace((state) => state.arriving.length > 0);
  const saving = useSaving((state) => state.saving);
  const [failure, output, denoised] = [failureOf(photo), outputOf(photo), isDenoised(photo)];
  const running = !failure && !denoised && stopped === undefined;
  return (
    <div className="action stack">
      <div className="row status" data-quiet={denoised && !failure}>
        {failure ? (
          <p className="grow danger" role="alert">
            {failure}
          </p>
        ) : (
          <output className="grow muted" aria-live={running ? 'off' : 'polite'}>
            {describe(photo, job)}
          </output>
        )}
        {several && <span className="muted wide">{tally(photos)}</span>}
        {running && <button onClick={() => cancel(id)}>Cancel</button>}
        {!running && (failure || !denoised) && (
          <button onClick={() => start(id)}>{failure ? 'Try again' : 'Start'}</button>
        )}
      </div>
      {running && <progress aria-label="Denoising" value={job?.progress?.done ?? 0} />}
      <div className="row saves">
        <button
          className="primary grow"
          disabled={!(output || (denoised && !failure)) || saving || arriving}
          onClick={() => download(photo).catch(report)}
        >
          {saving ? <LoaderCircle size={18} className="spin" /> : <Download size={18} />} Download
          {output && <small>{bytesText(output.size)}</small>}
        </button>
        {shareable(photo) && (
          <button aria-label="Share" disabled={saving} onClick={() => share(photo).catch(report)}>
            <Share size={18} />
          </button>
        )}
        {several && (
          <button
            aria-label="Download all"
            title="Download all as a ZIP"
            disabled={saving || photos.some(isPending) || !photos.some(outputOf)}
            onClick={() => downloadAll().catch(report)}
          >
            <FolderArchive size={18} /> All
          </button>
        )}
      </div>
    </div>
  );
}
