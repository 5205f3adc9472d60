import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  cancelItems,
  clearBatch,
  downloadAll,
  isPending,
  redoWithCurrentRecipe,
  retry,
  useBatch,
} from '../../state/batch.ts';
import { report } from '../../state/messages.ts';
import { usePreferences } from '../../state/preferences.ts';
import { recipeOf, useRecipe } from '../../state/recipe.ts';
import { DenoiseControls, SaveControls } from '../photo/RecipeControls.tsx';
import { pickFolder, pickPhotos } from '../shell/Intake.tsx';
import './batch.css';
import { QueueItem } from './QueueItem.tsx';

export function BatchScreen(): ReactNode {
  const { items, recipe, saving, saved } = useBatch();
  const shown = recipeOf(useRecipe(), usePreferences());
  // Saving waits, so that what is saved always matches what the controls show.
  const outdated = items.length > 0 && JSON.stringify(shown) !== JSON.stringify(recipe);
  const count = (wanted: string): number => items.filter(({ state }) => state === wanted).length;
  const [done, failed, pending] = [count('done'), count('failed'), items.filter(isPending).length];
  const clear = (): void => {
    if (saved || done === 0 || confirm('Discard the results that you have not downloaded?'))
      clearBatch();
  };
  return (
    <main className="workspace">
      <div className="stage">
        <div className="scroller stack">
          <div className="row">
            <h2 className="grow">Batch</h2>
            <button onClick={pickPhotos}>Add photos</button>
            <button onClick={pickFolder}>Add a folder</button>
            {items.length > 0 && <button onClick={clear}>Clear</button>}
          </div>
          {items.length === 0 && <p className="muted">Drop photos or a folder anywhere.</p>}
          <ul className="queue stack" aria-label="Queue">
            {items.map((item) => (
              <QueueItem key={item.id} item={item} options={recipe.options} />
            ))}
          </ul>
        </div>
      </div>
      <div className="sidebar">
        <DenoiseControls />
        <SaveControls isBatch files={items.flatMap(({ facts }) => facts ?? [])} />
        <div className="action stack">
          <div className="row">
            <output className="grow muted">
              {done} of {items.length} done{failed > 0 && `, ${failed} failed`}
            </output>
            {pending > 0 && <button onClick={() => cancelItems()}>Cancel all</button>}
            {pending === 0 && count('cancelled') > 0 && (
              <button onClick={() => retry()}>Resume</button>
            )}
          </div>
          {pending > 0 && <progress aria-label="Batch" value={1 - pending / items.length} />}
          {outdated && (
            <button onClick={redoWithCurrentRecipe}>Apply the new settings to all</button>
          )}
          <button
            className="primary"
            disabled={pending > 0 || done === 0 || outdated || saving}
            onClick={() => downloadAll().catch(report)}
          >
            <Download size={18} /> Download all as ZIP
          </button>
        </div>
      </div>
    </main>
  );
}
