import { Link } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { missingFrom } from '../../experiment/experiment.ts';
import { report } from '../../state/messages.ts';
import {
  change,
  copyLink,
  ensureSubject,
  usePlayground,
  writeUrl,
} from '../../state/playground.ts';
import { VIEWS } from '../../state/setup.ts';
import { useWorker } from '../../state/worker.ts';
import { Failure, Segments } from '../parts/controls.tsx';
import { Controls } from './Controls.tsx';
import { FolderView } from './FolderView.tsx';
import { MissingModel } from './MissingModel.tsx';
import { Panes } from './Panes.tsx';
import './playground.css';
import { SweepView } from './SweepView.tsx';
import { VIEW_INFO } from './views.ts';

function Results(): ReactNode {
  const { setup, subject, failure } = usePlayground();
  const models = useWorker((state) => state.models);
  const { sample: _sample, split: _split, left: _left, right: _right, view, ...experiment } = setup;
  const missing = models.length > 0 ? missingFrom(experiment, models) : [];
  if (failure || missing.length > 0)
    return (
      <div className="scroller stack">
        <Failure text={failure} onRetry={ensureSubject} />
        {missing.map((slot) => (
          <MissingModel key={slot} slot={slot} id={experiment[slot]} />
        ))}
      </div>
    );
  if (view === 'folder') return <FolderView experiment={experiment} />;
  if (!subject) return null;
  if (view === 'sweep') return <SweepView experiment={experiment} subjectId={subject.id} />;
  return <Panes key={subject.id} setup={setup} experiment={experiment} subject={subject} />;
}

export default function PlaygroundScreen(): ReactNode {
  const { setup, subject } = usePlayground();
  useEffect(() => {
    writeUrl();
    void ensureSubject();
  }, []);
  return (
    <main className="workspace">
      <div className="stage">
        <div className="views stack">
          <div className="row">
            <Segments
              label="View"
              value={setup.view}
              options={VIEWS.map((id) => [id, VIEW_INFO[id].title])}
              onChange={(view) => change({ view })}
            />
            <button onClick={() => copyLink().catch(report)}>
              <Link size={15} /> <span className="wide">Copy link</span>
            </button>
          </div>
          <p className="muted">{VIEW_INFO[setup.view].about}</p>
        </div>
        <Results />
      </div>
      <div className="panel">
        <Controls setup={setup} subject={subject} />
      </div>
    </main>
  );
}
