import { Eye } from 'lucide-react';
import {
  useEffect,
  useState,
  type KeyboardEvent as ReactKeyboardEvent,
  type ReactNode,
} from 'react';
import { lookAt, setPatch, usePhoto, type Photo } from '../../state/photo.ts';
import { prefer, usePreferences } from '../../state/preferences.ts';
import { useRecipe } from '../../state/recipe.ts';
import { Segments } from '../parts/controls.tsx';
import { Legend } from '../viewer/Legend.tsx';
import { Viewer, type Pane } from '../viewer/Viewer.tsx';

const LAYOUTS = [
  ['split', 'Split'],
  ['side', 'Side by side'],
] as const;
/** A tap picks this many pixels a side. */
const PICKED = 32;
const isPress = ({ key }: ReactKeyboardEvent): boolean => key === ' ' || key === 'Enter';

export function PhotoViewer({ photo }: { photo: Photo }): ReactNode {
  const { revision, mapScale, job, patch, picking } = usePhoto();
  const amounts = useRecipe((state) => state.amounts);
  const layout = usePreferences((state) => state.layout);
  const [held, hold] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const onKey = ({ key, type, target, ctrlKey, metaKey }: KeyboardEvent): void => {
      if (key === 'Escape') usePhoto.setState({ picking: false });
      if (key.toLowerCase() === 'o' && !(target instanceof HTMLSelectElement))
        hold(type === 'keydown' && !ctrlKey && !metaKey);
    };
    addEventListener('keydown', onKey, listening);
    addEventListener('keyup', onKey, listening);
    addEventListener('blur', () => hold(false), listening);
    return () => listening.abort();
  }, []);

  const original = { layer: 'original', revision: photo.id };
  // Until a job's first tile is in, the result's canvas may still hold the last job's.
  const nothingYet = job.state !== 'done' && !(job.state === 'working' && job.progress);
  const caption = held
    ? 'Original'
    : job.state === 'done'
      ? 'Denoised'
      : job.state === 'working'
        ? 'Denoising…'
        : 'Not denoised';
  const panes: Pane[] = [
    mapScale
      ? {
          id: 'before',
          content: { layer: 'noise map', revision },
          caption: <Legend scale={mapScale} />,
        }
      : { id: 'before', content: original, caption: 'Original' },
    {
      id: 'after',
      content: { layer: 'result', revision, amounts },
      cover: { content: original, shown: held || nothingYet },
      caption,
    },
  ];
  const tools = (
    <>
      <Segments
        label="Layout"
        value={layout}
        options={LAYOUTS}
        onChange={(value) => prefer({ layout: value })}
      />
      <button
        aria-pressed={held}
        aria-keyshortcuts="O"
        title="Or hold the O key"
        onPointerDown={() => hold(true)}
        onPointerUp={() => hold(false)}
        onPointerLeave={() => hold(false)}
        onKeyDown={(event) => isPress(event) && hold(true)}
        onKeyUp={(event) => isPress(event) && hold(false)}
        onBlur={() => hold(false)}
        onContextMenu={(event) => event.preventDefault()}
      >
        <Eye size={16} /> Hold for original
      </button>
    </>
  );
  const prompt = (
    <>
      <output>Drag a box over a plain area, such as sky or a wall.</output>
      <button onClick={() => usePhoto.setState({ picking: false })}>Stop picking</button>
    </>
  );
  return (
    <Viewer
      picture={photo.facts}
      panes={panes}
      split={layout === 'split'}
      tools={picking ? prompt : tools}
      picking={{ box: patch, onPick: picking ? setPatch : undefined, least: PICKED }}
      onLook={({ x, y, width, height }) => lookAt({ x: x + width / 2, y: y + height / 2 })}
    />
  );
}
