import { useEffect, type ReactNode } from 'react';
import { VIEWS } from '../../state/setup.ts';
import { report } from '../../state/messages.ts';
import { change, ensureSubject, usePlayground, writeUrl } from '../../state/playground.ts';
import { Segments } from '../parts/controls.tsx';
import { Controls } from './Controls.tsx';
import { FolderView } from './FolderView.tsx';
import { Panes } from './Panes.tsx';
import './playground.css';
import { SweepView } from './SweepView.tsx';
import { VIEW_INFO } from './views.ts';

export default function PlaygroundScreen(): ReactNode {
  const { setup, subject } = usePlayground();
  useEffect(() => {
    writeUrl();
    ensureSubject().catch(report);
  }, []);
  const { sample: _sample, split: _split, left: _left, right: _right, view, ...experiment } = setup;
  return (
    <main className="workspace">
      <div className="stage">
        <div className="views stack">
          <Segments
            label="View"
            value={view}
            options={VIEWS.map((id) => [id, VIEW_INFO[id].title])}
            onChange={(value) => change({ view: value })}
          />
          <p className="muted">{VIEW_INFO[view].about}</p>
        </div>
        {view === 'folder' && <FolderView experiment={experiment} />}
        {subject && view === 'sweep' && (
          <SweepView experiment={experiment} subjectId={subject.id} />
        )}
        {subject && VIEW_INFO[view].panes && (
          <Panes key={subject.id} setup={setup} experiment={experiment} subject={subject} />
        )}
      </div>
      <div className="panel">
        <Controls setup={setup} subject={subject} />
      </div>
    </main>
  );
}
