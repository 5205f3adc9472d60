import { memo, useCallback, type ReactNode } from 'react';
import { planSave, type SaveOptions } from '../../image/formats.ts';
import { bytesText, durationText } from '../../metrics/format.ts';
import { cancelItems, isPending, retry, type Item } from '../../state/batch.ts';
import { openPhoto } from '../../state/photo.ts';
import { Notices } from '../parts/controls.tsx';

function describe({ state, progress, result, error }: Item): string | undefined {
  if (state === 'working')
    return progress ? `Denoising, ${durationText(progress.secondsLeft)} left` : 'Denoising…';
  if (state === 'done') return `Done, ${bytesText(result!.size)}`;
  return { waiting: 'Waiting', cancelled: 'Cancelled', failed: error }[state];
}

export const QueueItem = memo(function QueueItem({
  item,
  options,
}: {
  item: Item;
  options: SaveOptions;
}): ReactNode {
  const { id, file, path, state, facts, thumbnail, progress } = item;
  const draw = useCallback(
    (canvas: HTMLCanvasElement | null): void => {
      if (thumbnail) canvas?.getContext('2d')!.drawImage(thumbnail, 0, 0);
    },
    [thumbnail],
  );
  const [verb, act] = isPending(item)
    ? ['Cancel', () => cancelItems(id)]
    : state === 'done'
      ? ['View', () => openPhoto(file)]
      : ['Retry', () => retry(id)];
  return (
    <li className="row">
      <canvas ref={draw} width={96} height={96} />
      <div className="grow">
        <p className="name">{path}</p>
        <p className={state === 'failed' ? 'danger' : 'muted'}>{describe(item)}</p>
        {state === 'working' && <progress aria-label={path} value={progress?.done ?? 0} />}
        {facts && <Notices texts={[...facts.notices, ...planSave(facts, options).losses]} />}
      </div>
      <button aria-label={`${verb} ${path}`} onClick={act}>
        {verb}
      </button>
    </li>
  );
});
