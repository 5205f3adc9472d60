import type { ReactNode } from 'react';
import { PUBLISHED } from '../../checkpoints/published.ts';
import { AUTO, type Slot } from '../../experiment/experiment.ts';
import { addModel, nameOfMissing } from '../../state/models.ts';
import { change } from '../../state/playground.ts';
import { GetButton } from '../parts/GetButton.tsx';
import { pick } from '../shell/Intake.tsx';

/** Stands in for the figures, which another model must not supply. */
export function MissingModel({ slot, id }: { slot: Slot; id: string }): ReactNode {
  const published = PUBLISHED.find(({ blob }) => blob === id);
  return (
    <section className="card stack">
      <p role="alert">This experiment uses {nameOfMissing(id)}, which is not in this browser.</p>
      <div className="row">
        {published && <GetButton published={published} />}
        <button onClick={() => pick('file', ([file]) => addModel(file!))}>Add its file</button>
        <button onClick={() => change({ [slot]: AUTO })}>Use an included model</button>
      </div>
    </section>
  );
}
