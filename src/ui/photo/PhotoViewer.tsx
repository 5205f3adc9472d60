import { Columns2, Eye, Sun } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Facts } from '../../image/picture.ts';
import type { Rect } from '../../image/raster.ts';
import { prefer, usePreferences } from '../../state/preferences.ts';
import { recipeOf } from '../../state/workspace/choices.ts';
import { lookAt, useNoiseMap } from '../../state/workspace/measures.ts';
import { isDenoised, type Photo } from '../../state/workspace/photo.ts';
import { qualityOf, rivalOf, useQualities, useRival } from '../../state/workspace/quality.ts';
import { choose, useWorkspace } from '../../state/workspace/store.ts';
import { paint, useTools } from '../../state/workspace/tools.ts';
import type { PhotoLayer } from '../../worker/photos.ts';
import { Segments } from '../parts/controls.tsx';
import { boxBetween, BoxPicker } from '../viewer/BoxPicker.tsx';
import { Brush, dab } from '../viewer/Brush.tsx';
import type { View } from '../viewer/camera.ts';
import { Legend } from '../viewer/Legend.tsx';
import type { Content } from '../viewer/painter.ts';
import { Viewer, type Pane } from '../viewer/Viewer.tsx';
import { useHold } from './useKeys.ts';

const LAYOUTS = [
  ['split', 'Split'],
  ['side', 'Side by side'],
] as const;
/** A tap picks this many pixels a side. */
const PICKED = 32;
const isPress = ({ key }: KeyboardEvent): boolean => key === ' ' || key === 'Enter';

function pickPatch(patch: Rect): void {
  useTools.setState({ tool: 'pan' });
  // A σ that is set outright would leave the patch without effect.
  choose({ patch, sigma: undefined });
}

function Tools({ held, hold }: { held: boolean; hold(held: boolean): void }): ReactNode {
  const layout = usePreferences((state) => state.layout);
  const brighten = useTools((state) => state.brighten);
  return (
    <>
      <Segments
        label="Layout"
        value={layout}
        options={LAYOUTS}
        onChange={(value) => prefer({ layout: value })}
      />
      <button
        className="narrow"
        aria-label="Side by side"
        aria-pressed={layout === 'side'}
        onClick={() => prefer({ layout: layout === 'side' ? 'split' : 'side' })}
      >
        <Columns2 size={16} />
      </button>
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
        <Eye size={16} /> <span className="wide">Hold for original</span>
      </button>
      <button
        aria-pressed={brighten}
        title="Brightens the preview, to judge the shadows. The file is not changed."
        onClick={() => useTools.setState({ brighten: !brighten })}
      >
        <Sun size={16} /> <span className="wide">Brighten</span>
      </button>
    </>
  );
}

export function PhotoViewer({ photo, facts }: { photo: Photo; facts: Facts }): ReactNode {
  const { id, choices } = photo;
  const revision = useWorkspace((state) => state.revision);
  const working = useWorkspace((state) => state.job?.id === id);
  const { tool, brush, overlay, brighten, noiseMap, comparing } = useTools();
  const layout = usePreferences((state) => state.layout);
  const scale = useNoiseMap(photo, noiseMap);
  const qualities = useQualities(photo);
  const rival = comparing ? rivalOf(qualities, photo) : undefined;
  const rivalDone = useRival(photo, rival);
  const [held, hold] = useHold();

  const layer = (name: PhotoLayer): Content['layer'] => ({ photo: id, name });
  const original = { layer: layer('original'), revision: 0, brighten };
  const { amounts } = recipeOf(choices, facts);
  const idle = photo.held?.result ? 'Earlier settings' : 'Not denoised';
  const finished = rival ? qualityOf(choices.model) : 'Denoised';
  const state = isDenoised(photo) ? finished : working ? 'Denoising…' : idle;
  const compared: Pane = rival
    ? {
        id: 'before',
        content: { layer: layer('rival'), revision: rival + rivalDone, amounts, brighten },
        caption: `${qualityOf(rival)}${rivalDone < 1 ? `, ${Math.floor(100 * rivalDone)}% done` : ''}`,
      }
    : { id: 'before', content: original, caption: brighten ? 'Original, brightened' : 'Original' };
  const before: Pane = scale
    ? {
        id: 'before',
        content: {
          layer: layer('noise map'),
          revision: JSON.stringify([choices.model, choices.patch]),
        },
        caption: <Legend scale={scale} />,
      }
    : compared;
  const after: Pane = {
    id: 'after',
    content: {
      layer: layer('result'),
      revision,
      amounts,
      brighten,
      overlay: overlay && tool === 'brush',
    },
    cover: { content: original, shown: held },
    caption: held ? 'Original' : state,
  };
  const prompt = (
    <>
      <output className="grow">Drag a box over a plain area, such as sky or a wall.</output>
      <button onClick={() => useTools.setState({ tool: 'pan' })}>Stop picking</button>
    </>
  );
  const onEnter = {
    pan: undefined,
    pick: ({ camera }: View) => pickPatch(boxBetween(camera, camera, facts, PICKED)),
    brush: (view: View) => paint(dab(brush, view.camera, view), false),
  }[tool];
  return (
    <Viewer
      name={`photo ${id}`}
      picture={facts}
      // A stroke shows only on the result, so that gets all the room.
      panes={tool === 'brush' ? [after] : [before, after]}
      split={layout === 'split' && tool !== 'brush'}
      tools={tool === 'pick' ? prompt : <Tools held={held} hold={hold} />}
      overlay={(view) =>
        tool === 'brush' ? (
          <Brush view={view} tip={brush} onPaint={paint} />
        ) : (
          <BoxPicker
            view={view}
            box={choices.patch}
            onPick={tool === 'pick' ? pickPatch : undefined}
            least={PICKED}
          />
        )
      }
      onEnter={onEnter}
      onLook={({ x, y, width, height }) => lookAt(id, { x: x + width / 2, y: y + height / 2 })}
    />
  );
}
