import { useId, type ReactNode } from 'react';
import { STAGES, takesStages } from '../../denoise/catalogue.ts';
import { AUTO, caveat, missingFrom, modelFor, SLOTS } from '../../experiment/experiment.ts';
import { clamp, sizeText } from '../../image/raster.ts';
import { ISO } from '../../noise/spec.ts';
import { nameOfMissing } from '../../state/models.ts';
import { LESSON, RANGES, type Setup } from '../../state/setup.ts';
import { change, chooseSample, openSubject, type Subject } from '../../state/playground.ts';
import { SAMPLE_IDS, SAMPLES, type Sample } from '../../state/samples.ts';
import { useWorker } from '../../state/worker.ts';
import { Notices, Section, Segments, Select, Slider, Switch } from '../parts/controls.tsx';
import { CostNotice } from '../parts/CostNotice.tsx';
import { pick } from '../shell/Intake.tsx';
import { SigmaPainter } from './SigmaPainter.tsx';

const KINDS = [
  ['gaussian', 'Gaussian'],
  ['case1', 'VDN case 1 (peaks)'],
  ['case2', 'VDN case 2 (waves)'],
  ['case3', 'VDN case 3 (bumps)'],
  ['painted', 'Painted σ map'],
  ['camera', 'Camera'],
  ['film', 'Film grain'],
  ['poisson', 'Poisson-Gaussian'],
  ['speckle', 'Speckle'],
  ['impulse', 'Salt and pepper'],
] as const;

const SLIDERS: Partial<Record<Setup['kind'], [key: keyof typeof RANGES, label: string][]>> = {
  gaussian: [['sigma', 'σ']],
  poisson: [
    ['sigma', 'Shot noise σ at white'],
    ['read', 'Read noise σ'],
  ],
  film: [
    ['sigma', 'σ at mid-grey'],
    ['grain', 'Grain size, pixels'],
  ],
  speckle: [['sigma', 'σ at white']],
  impulse: [['density', 'Pixels hit, %']],
};

function PictureControls({
  setup,
  subject,
}: {
  setup: Setup;
  subject: Subject | undefined;
}): ReactNode {
  return (
    <Section title="Clean picture">
      <Segments<Sample | undefined>
        label="Sample"
        value={subject?.own ? undefined : setup.sample}
        options={SAMPLE_IDS.map((id) => [id, SAMPLES[id].title])}
        onChange={(sample) => chooseSample(sample!)}
      />
      <div className="row">
        <div className="grow">
          <Switch label="Grey" value={setup.grey} onChange={(grey) => change({ grey })} />
        </div>
        <button onClick={() => pick('file', ([file]) => openSubject(file))}>Use your own</button>
      </div>
      <Notices
        texts={[
          subject?.own && `A link to this page holds the settings, but not ${subject.own.name}.`,
          subject?.cropped
            ? `The picture is large, so its central ${sizeText(subject)} pixels are used.`
            : undefined,
        ]}
      />
    </Section>
  );
}

function NoiseControls({ setup }: { setup: Setup }): ReactNode {
  const seedId = useId();
  return (
    <Section title="Noise">
      <Select
        label="Kind"
        value={setup.kind}
        options={KINDS}
        onChange={(kind) => change({ kind })}
      />
      {SLIDERS[setup.kind]?.map(([key, label]) => (
        <Slider
          key={key}
          label={label}
          min={key === 'grain' ? 1 : 0}
          max={RANGES[key]}
          value={setup[key]}
          onChange={(value) => change({ [key]: value })}
        />
      ))}
      {setup.kind === 'camera' && (
        <Slider
          label="ISO"
          max={Math.log2(ISO.most / ISO.least)}
          value={Math.round(Math.log2(setup.iso / ISO.least))}
          text={String(setup.iso)}
          onChange={(stops) => change({ iso: ISO.least * 2 ** stops })}
        />
      )}
      {setup.kind === 'painted' && (
        <SigmaPainter cells={setup.painted} onChange={(painted) => change({ painted })} />
      )}
      <Switch
        label="Round and clip, as a file would"
        value={setup.clip}
        onChange={(clip) => change({ clip })}
      />
      <Switch
        label="Compress as JPEG"
        value={setup.jpeg > 0}
        onChange={(on) => change({ jpeg: on ? 80 : 0 })}
      />
      {setup.jpeg > 0 && (
        <Slider
          label="JPEG quality"
          min={1}
          max={100}
          value={setup.jpeg}
          onChange={(jpeg) => change({ jpeg })}
        />
      )}
      <div className="field inline">
        <label htmlFor={seedId}>Seed</label>
        <input
          id={seedId}
          type="number"
          min={0}
          value={setup.seed}
          onChange={({ target }) =>
            change({ seed: clamp(Math.floor(target.valueAsNumber) || 0, 0, RANGES.seed) })
          }
        />
      </div>
    </Section>
  );
}

const SLOT_LABELS = { deamnet: 'First', vdn: 'Second' };

function NetworkControls({ setup }: { setup: Setup }): ReactNode {
  const models = useWorker((state) => state.models);
  if (models.length === 0) return null;
  const missing = missingFrom(setup, models);
  const present = SLOTS.filter((slot) => !missing.includes(slot));
  const chosen = [...new Set(present.map((slot) => modelFor(slot, setup, models)))];
  return (
    <Section title="Models">
      {SLOTS.map((slot) => (
        <Select
          key={slot}
          label={SLOT_LABELS[slot]}
          value={setup[slot]}
          onChange={(id) => change({ [slot]: id })}
          options={[
            [AUTO, `Auto (${modelFor(slot, { ...setup, [slot]: AUTO }, models).name})`],
            ...models.map(({ id, name }) => [id, name] as const),
            ...(missing.includes(slot)
              ? [[setup[slot], `Missing: ${nameOfMissing(setup[slot])}`] as const]
              : []),
          ]}
        />
      ))}
      {chosen.some(takesStages) && (
        <Slider
          label="DeamNet stages"
          min={1}
          max={STAGES}
          value={setup.stages}
          onChange={(stages) => change({ stages })}
        />
      )}
      {chosen.map((model) => (
        <CostNotice key={model.id} model={model} />
      ))}
      <Notices texts={chosen.map((model) => caveat(model, setup))} />
      <button onClick={() => change(LESSON)}>Try a Gaussian model on real noise</button>
    </Section>
  );
}

export function Controls({
  setup,
  subject,
}: {
  setup: Setup;
  subject: Subject | undefined;
}): ReactNode {
  return (
    <div className="sidebar">
      <PictureControls setup={setup} subject={subject} />
      <NoiseControls setup={setup} />
      <NetworkControls setup={setup} />
    </div>
  );
}
