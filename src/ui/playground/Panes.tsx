import { ImageDown, LoaderCircle } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Experiment } from '../../experiment/experiment.ts';
import type { Rect } from '../../image/raster.ts';
import { psnrText, ssimText } from '../../metrics/format.ts';
import type { Scores } from '../../metrics/metrics.ts';
import type { Setup } from '../../state/link.ts';
import { report } from '../../state/messages.ts';
import { change, type Subject } from '../../state/playground.ts';
import { saveAs } from '../../state/save.ts';
import { studio } from '../../state/studio.ts';
import type { PaneFacts, PaneId } from '../../worker/playground.ts';
import { Failure, Segments, Select } from '../parts/controls.tsx';
import { useTask } from '../parts/useTask.ts';
import { Legend } from '../viewer/Legend.tsx';
import { Viewer } from '../viewer/Viewer.tsx';
import { PICTURE_PANES, PICTURE_TITLES, VIEW_INFO, type Titled } from './views.ts';

type Known<T> = Partial<Record<PaneId, T>>;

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
  const save = (): Promise<void> =>
    studio((api) => api.playground.save(id)).then((blob) => saveAs(blob, `${id}.png`), report);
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
            onClick={save}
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
  const panes: Titled[] = split
    ? [setup.left, setup.right].map((id) => [id, PICTURE_TITLES[id]])
    : VIEW_INFO[setup.view].panes!;
  const revision = JSON.stringify([subject.id, experiment]);
  const key = revision + panes.join();

  const { value: facts = {}, error } = useTask<Known<PaneFacts>>(
    key,
    async (publish, signal) => {
      let known: Known<PaneFacts> = {};
      // One at a time, so that each network's time is its own. Noisy stands in for the rest.
      for (const id of new Set<PaneId>(['noisy', ...panes.map(([each]) => each)])) {
        signal.throwIfAborted();
        publish(
          (known = { ...known, [id]: await studio((api) => api.playground.pane(id, experiment)) }),
        );
      }
      return known;
    },
    60,
  );

  const [visible, setVisible] = useState<Rect>();
  const zoomed = visible && visible.width * visible.height < subject.width * subject.height;
  const scored = panes.flatMap(([id]) => (zoomed && facts[id]?.scores ? [id] : []));
  const { value: inView = {} } = useTask<Known<Scores>>(
    JSON.stringify([revision, visible, scored]),
    async () =>
      Object.fromEntries(
        await Promise.all(
          scored.map(async (id) => [
            id,
            await studio((api) => api.playground.scoresWithin(id, experiment, visible!)),
          ]),
        ),
      ),
    150,
  );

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
          options={PICTURE_PANES}
          onChange={(left) => change({ left })}
        />
      )}
      {split && (
        <Select
          label="Right"
          value={setup.right}
          options={PICTURE_PANES}
          onChange={(right) => change({ right })}
        />
      )}
    </>
  );
  return (
    <Viewer
      picture={subject}
      split={split}
      tools={error ? <Failure text={error} /> : tools}
      onLook={setVisible}
      panes={panes.map((pane, index) => {
        const [id] = pane;
        return {
          id: String(index),
          // A pane that is still being computed shows the noisy picture, dimmed.
          content: facts[id]
            ? { layer: id, revision }
            : { layer: id === 'clean' ? id : 'noisy', revision: facts.noisy ? revision : '' },
          dimmed: !facts[id],
          caption: <Caption pane={pane} facts={facts[id]} inView={inView[id]} />,
        };
      })}
    />
  );
}
