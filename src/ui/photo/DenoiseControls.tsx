import { Pipette } from 'lucide-react';
import type { ReactNode } from 'react';
import { STAGES, takesLevel, takesSigma, takesStages } from '../../denoise/catalogue.ts';
import { LEAST_PATCH, LEVEL } from '../../denoise/profile.ts';
import type { Amount } from '../../denoise/strength.ts';
import type { Facts } from '../../image/picture.ts';
import { sizeText, type Rect } from '../../image/raster.ts';
import { MAX_SIGMA } from '../../noise/spec.ts';
import { useWorker } from '../../state/worker.ts';
import { NATURAL } from '../../state/workspace/choices.ts';
import { useLevel } from '../../state/workspace/measures.ts';
import type { Photo } from '../../state/workspace/photo.ts';
import { choose } from '../../state/workspace/store.ts';
import { useTools } from '../../state/workspace/tools.ts';
import { Section, Segments, Select, Slider } from '../parts/controls.tsx';
import { CostNotice } from '../parts/CostNotice.tsx';
import { Presets } from './Presets.tsx';

const LEVELS = [
  [70, 'Less'],
  [LEVEL.auto, 'Auto'],
  [180, 'More'],
] as const;

function NoisePicker({ patch }: { patch: Rect | undefined }): ReactNode {
  const picking = useTools(({ tool }) => tool === 'pick');
  return (
    <>
      <div className="row">
        <button
          className="grow"
          aria-pressed={picking}
          onClick={() => useTools.setState({ tool: picking ? 'pan' : 'pick' })}
        >
          <Pipette size={16} /> Pick the noise
        </button>
        {patch && <button onClick={() => choose({ patch: undefined })}>Use the whole photo</button>}
      </div>
      {patch && (
        <p className="muted">
          Measured in {sizeText(patch)} pixels at {patch.x}, {patch.y}.
        </p>
      )}
    </>
  );
}

export function DenoiseControls({ photo, facts }: { photo: Photo; facts: Facts }): ReactNode {
  const { choices } = photo;
  const { level, sigma, stages } = choices;
  const estimate = useLevel(photo);
  const exact = sigma ?? estimate;
  const models = useWorker((state) => state.models);
  const model = models.find(({ id }) => id === choices.model);
  const amount = (label: string, key: Amount): ReactNode => (
    <Slider
      label={label}
      max={100}
      value={choices[key]}
      onChange={(value) => choose({ [key]: value })}
    />
  );
  // The network and its stages that came with an exact σ go with it.
  const chooseStep = (step: number): void =>
    choose({
      ...(sigma !== undefined && step === LEVEL.auto && { model: NATURAL.model }),
      level: step,
      sigma: undefined,
    });
  return (
    <Section title="Denoise">
      <Presets key={photo.id} look={choices} />
      <div className="pair">
        {amount('Strength', 'strength')}
        {amount('Detail', 'detail')}
        {amount('Luminance', 'luminance')}
        {amount('Colour', 'colour')}
        {amount('Shadows', 'shadows')}
        {amount('Highlights', 'highlights')}
      </div>
      {model && takesLevel(model) && (
        <>
          <Slider
            label="Noise level"
            min={LEVEL.least}
            max={LEVEL.most}
            value={level}
            text={sigma !== undefined ? `σ ${sigma}` : level === LEVEL.auto ? 'Auto' : `${level}%`}
            onChange={(value) => choose({ level: value, sigma: undefined })}
          />
          <Segments<number>
            label="Noise level steps"
            value={sigma === undefined ? level : NaN}
            onChange={chooseStep}
            options={LEVELS}
          />
          {Math.min(facts.width, facts.height) >= LEAST_PATCH && (
            <NoisePicker patch={choices.patch} />
          )}
        </>
      )}
      {model && (
        <>
          <Select
            label="Network"
            value={model.id}
            onChange={(id) => choose({ model: id })}
            options={models.map((m) => [m.id, m.name])}
          />
          <CostNotice model={model} />
          {!takesLevel(model) && <p className="muted">{model.name} finds the level itself.</p>}
          {takesSigma(model) && exact !== undefined && (
            <Slider
              label="Exact σ"
              max={MAX_SIGMA}
              value={Math.round(exact)}
              text={sigma === undefined ? 'As measured' : String(sigma)}
              onChange={(value) => choose({ sigma: value })}
            />
          )}
          {takesStages(model) && (
            <Slider
              label="Stages (fewer are faster)"
              min={1}
              max={STAGES}
              value={stages}
              onChange={(value) => choose({ stages: value })}
            />
          )}
        </>
      )}
    </Section>
  );
}
