import { Download, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { durationText } from '../../metrics/format.ts';
import { report } from '../../state/messages.ts';
import { cancel, denoise, download, usePhoto, type Job } from '../../state/photo.ts';

function describe(job: Job): string {
  switch (job.state) {
    case 'working':
      return job.progress
        ? `Denoising, ${durationText(job.progress.secondsLeft)} left`
        : 'Denoising…';
    case 'done':
      return `Denoised in ${job.seconds.toFixed(1)} s`;
    case 'waiting':
      return `This will take about ${durationText(job.seconds)}`;
    case 'stopped':
      return 'Stopped';
  }
}

export function JobPanel(): ReactNode {
  const job = usePhoto((state) => state.job);
  const saving = usePhoto((state) => state.saving);
  const opening = usePhoto((state) => state.opening !== undefined);
  return (
    <div className="action stack">
      <div className="row">
        <output className="grow muted" aria-live={job.state === 'working' ? 'off' : 'polite'}>
          {describe(job)}
        </output>
        {job.state === 'working' && <button onClick={cancel}>Cancel</button>}
        {(job.state === 'stopped' || job.state === 'waiting') && (
          <button onClick={() => denoise({ confirmed: job.state === 'waiting' })}>Start</button>
        )}
      </div>
      {job.state === 'working' && (
        <progress aria-label="Denoising" value={job.progress?.done ?? 0} />
      )}
      <button
        className="primary"
        disabled={job.state !== 'done' || saving || opening}
        onClick={() => download().catch(report)}
      >
        {saving ? <LoaderCircle size={18} className="spin" /> : <Download size={18} />} Download
      </button>
    </div>
  );
}
