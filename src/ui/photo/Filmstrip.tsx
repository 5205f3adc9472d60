import { Check, CircleAlert, CirclePause, Clock, Download, Hourglass, X } from 'lucide-react';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import {
  failureOf,
  isUnsaved,
  statusOf,
  type Photo,
  type Status,
} from '../../state/workspace/photo.ts';
import { remove, useWorkspace, view } from '../../state/workspace/store.ts';

const STATES: Record<Status, [text: string, icon: typeof Check]> = {
  waiting: ['Waiting', Clock],
  working: ['Working', Hourglass],
  done: ['Done', Check],
  saved: ['Saved', Download],
  failed: ['Failed', CircleAlert],
  stopped: ['Stopped', CirclePause],
};

/** One photo goes at once, unless it was painted on: nothing else takes long to set again. */
export function discard(photos: Photo[]): void {
  const costly = photos.some(
    (photo) => isUnsaved(photo) && (photos.length > 1 || photo.choices.strokes.length > 0),
  );
  if (!costly || confirm('Discard the work that you have not saved?'))
    remove(photos.map(({ id }) => id));
}

/** Thumbnails are made ahead of denoising only for the frames that are on screen. */
const sight = new IntersectionObserver((entries) => {
  const inSight = new Set(useWorkspace.getState().inSight);
  for (const { target, isIntersecting } of entries)
    inSight[isIntersecting ? 'add' : 'delete'](Number((target as HTMLElement).dataset['id']));
  useWorkspace.setState({ inSight: [...inSight] });
});

function watch(item: HTMLLIElement): () => void {
  sight.observe(item);
  return () => sight.unobserve(item);
}

const Frame = memo(function Frame(props: {
  photo: Photo;
  viewed: boolean;
  working: boolean;
}): ReactNode {
  const { photo, viewed, working } = props;
  const { id, path, file, thumbnail } = photo;
  const status = statusOf(photo, working);
  const [text, Icon] = STATES[status];
  const cause = status === 'failed' ? failureOf(photo)!.replace(`${path}: `, '') : undefined;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!viewed) return;
    button.current!.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (document.activeElement?.closest('.filmstrip')) button.current!.focus();
  }, [viewed]);
  return (
    <li ref={watch} data-id={id} data-status={status} aria-label={path}>
      <button
        ref={button}
        className="frame"
        title={cause ? `${path}: ${cause}` : path}
        aria-current={viewed}
        tabIndex={viewed ? 0 : -1}
        onClick={() => view(id)}
        onKeyDown={({ key }) => key === 'Delete' && discard([photo])}
      >
        {thumbnail ? <img src={thumbnail} alt="" loading="lazy" /> : <i>{cause}</i>}
        <span className="label">{file.name}</span>
        <span className="state">
          <Icon size={12} /> {text}
        </span>
      </button>
      <button
        className="remove"
        aria-label={`Remove ${path}`}
        tabIndex={-1}
        onClick={() => discard([photo])}
      >
        <X size={13} />
      </button>
    </li>
  );
});

export function Filmstrip(): ReactNode {
  const photos = useWorkspace((state) => state.photos);
  const viewed = useWorkspace((state) => state.viewed);
  const working = useWorkspace((state) => state.job?.id);
  return (
    <ul className="filmstrip" aria-label="Filmstrip">
      {photos.map((photo) => (
        <Frame
          key={photo.id}
          photo={photo}
          viewed={photo.id === viewed}
          working={photo.id === working}
        />
      ))}
    </ul>
  );
}
