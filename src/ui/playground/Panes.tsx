import { ImageDown, LoaderCircle } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Rect } from '../../image/raster.ts';
import { psnrText, ssimText } from '../../metrics/format.ts';
import type { Scores } from '../../metrics/metrics.ts';
import { usePanes, useScoresWithin } from '../../state/measurements.ts';
import { report } from '../../state/messages.ts';
import { change, savePane, type Subject } from '../../state/playground.ts';
import { saveAs } from '../../state/save.ts';
import type { Setup } from '../../state/setup.ts';
import { useWorker } from '../../state/worker.ts';
import type { PaneFacts } from '../../worker/playground.ts';
import { Failure, Segments, Select } from '../parts/controls.tsx';
import { Legend } from '../viewer/Legend.tsx';
import { Viewer } from '../viewer/Viewer.tsx';
import { figureOf } from './figure.ts';
import { panesOf, picturePanes, type Titled } from './views.ts';

const LAYOUTS = [
  [false, 'Panes'],
  [true, 'Split'],
] as const;
const scoreText = ({ psnr, ssim }: Scores): string =>
  `${psnrText(psnr)} dB · SSIM ${ssimText(ssim)}`;

function Caption({
  pane: [id, title],
  facts,
  inView,
}: {
  pane: Titled;
  facts: PaneFacts | undefined;
  inView: Scores | undefined;
}): ReactNode {
  return (
    <div data-testid={`pane-${id}`}>
      <div className="row caption-title">
        <strong>{title}</strong>
        {facts?.seconds !== undefined && <span>{Math.round(facts.seconds * 1000)} ms</span>}
        {facts?.mean !== undefined && <span>mean {facts.mean.toFixed(2)}</span>}
        {facts ? (
          <button
            className="quiet"
            aria-label={`Save ${title} as a picture`}
            title="Save as PNG"
            onClick={() => savePane(id).catch(report)}
          >
            <ImageDown size={14} />
          </button>
        ) : (
          <LoaderCircle size={14} className="spin" />
        )}
      </div>
      {facts?.scores && <p>{scoreText(facts.scores)}</p>}
      {inView && <p>In view: {scoreText(inView)}</p>}
      {facts?.scale && <Legend scale={facts.scale} />}
    </div>
  );
}

export function Panes({
  setup,
  experiment,
  subject,
}: {
  setup: Setup;
  experiment: Experiment;
  subject: Subject;
}): ReactNode {
  const split = setup.split && setup.view === 'pictures';
  const models = useWorker((state) => state.models);
  const [panes, choices] = [panesOf(setup, models), picturePanes(setup, models)];
  const revision = JSON.stringify([subject.id, experiment]);
  const ids = panes.map(([id]) => id);
  const { value: facts = {}, error, done, retry } = usePanes(subject.id, experiment, ids);

  const [visible, setVisible] = useState<Rect>();
  const zoomed = visible && visible.width * visible.height < subject.width * subject.height;
  const scored = ids.filter((id) => facts[id]?.scores);
  const { value: inView = {} } = useScoresWithin(
    subject.id,
    experiment,
    scored,
    zoomed ? visible : undefined,
  );

  async function saveFigure(): Promise<void> {
    const { x, y, width, height } = visible!;
    const labelled = panes.map(([id, title]) => {
      const { scores, scale } = facts[id]!;
      const figures = scale ? `${scale.label}: ${scale.low} to ${scale.high}` : scoreText(scores!);
      return { id, title, scale, figures };
    });
    const figure = await figureOf(labelled, subject, { x: x + width / 2, y: y + height / 2 });
    saveAs(figure, `degrain-${setup.view}.png`);
  }

  const tools = setup.view === 'pictures' && (
    <>
      <Segments
        label="Layout"
        value={setup.split}
        options={LAYOUTS}
        onChange={(value) => change({ split: value })}
      />
      {split && (
        <Select
          label="Left"
          value={setup.left}
          options={choices}
          onChange={(left) => change({ left })}
        />
      )}
      {split && (
        <Select
          label="Right"
          value={setup.right}
          options={choices}
          onChange={(right) => change({ right })}
        />
      )}
    </>
  );
  return (
    <Viewer
      name={`subject ${subject.id}`}
      picture={subject}
      split={split}
      tools={
        error ? (
          <Failure text={error} onRetry={retry} />
        ) : (
          <>
            {tools}
            <button disabled={!done} onClick={() => saveFigure().catch(report)}>
              <ImageDown size={16} /> <span className="wide">Save as a figure</span>
            </button>
          </>
        )
      }
      onLook={setVisible}
      panes={panes.map((pane, index) => {
        const [id] = pane;
        return {
          id: String(index),
          // A pane that is still being computed shows the noisy picture, dimmed.
          content: facts[id]
            ? { layer: { name: id }, revision }
            : {
                layer: { name: id === 'clean' ? id : 'noisy' },
                revision: facts.noisy ? revision : '',
              },
          dimmed: !facts[id],
          caption: <Caption pane={pane} facts={facts[id]} inView={inView[id]} />,
        };
      })}
    />
  );
}
