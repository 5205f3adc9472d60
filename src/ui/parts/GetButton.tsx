import type { ReactNode } from 'react';
import type { Published } from '../../checkpoints/published.ts';
import { report } from '../../state/messages.ts';
import { getPublished, useDownloads } from '../../state/models.ts';
import { useWorker } from '../../state/worker.ts';

/** Downloads one of the authors' checkpoints. */
export function GetButton({ published }: { published: Published }): ReactNode {
  const download = useDownloads((state) => state[published.blob]);
  const network = useWorker(({ architectures }) =>
    architectures.find(({ id }) => id === published.architecture),
  );
  if (!download) return <button onClick={() => getPublished(published).catch(report)}>Get</button>;
  return (
    <>
      <button onClick={() => download.stop.abort()}>Cancel</button>
      <progress
        aria-label={`Downloading ${published.name}`}
        value={download.received}
        max={network?.bytes}
      />
    </>
  );
}
