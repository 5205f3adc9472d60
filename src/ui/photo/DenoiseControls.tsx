import { Pipette } from 'lucide-react';
import type { ReactNode } from 'react';
import { takesLevel } from '../../denoise/catalogue.ts';
import { LEAST_PATCH, LEVEL } from '../../denoise/profile.ts';
import type { Amount } from '../../denoise/strength.ts';
import type { Facts } from '../../image/picture.ts';
import { sizeText, type Rect } from '../../image/raster.ts';
import { useWorker } from '../../state/worker.ts';
import { NATURAL } from '../../state/workspace/choices.ts';
import type { Photo } from '../../state/workspace/photo.ts';
import { choose } from '../../state/workspace/store.ts';
import { useTools } from '../../state/workspace/tools.ts';
import { Section, Segments, Slider } from '../parts/controls.tsx';
import { Presets } from './Presets.tsx';
import { QualityControls } from './QualityControls.tsx';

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
  const { level, sigma } = choices;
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
  const chooseLevel = (value: number): void => choose({ level: value, sigma: undefined });
  // The network and its stages that came with an exact σ go with it, unless it is Best.
  const chooseStep = (step: number): void => {
    const leaves = sigma !== undefined && step === LEVEL.auto && !model?.best;
    if (leaves) choose({ model: NATURAL.model });
    chooseLevel(step);
  };
  return (
    <Section title="Denoise">
      <Presets key={photo.id} look={choices} best={Boolean(model?.best)} />
      <div className="pair">
        {amount('Strength', 'strength')}
        {amount('Detail', 'detail')}
        {amount('Luminance', 'luminance')}
        {amount('Colour', 'colour')}
        {amount('Shadows', 'shadows')}
        {amount('Highlights', 'highlights')}
      </div>
      <QualityControls photo={photo} />
      {model && takesLevel(model) && (
        <>
          <Slider
            label="Noise level"
            min={LEVEL.least}
            max={LEVEL.most}
            value={level}
            text={sigma !== undefined ? `σ ${sigma}` : level === LEVEL.auto ? 'Auto' : `${level}%`}
            onChange={chooseLevel}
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
    </Section>
  );
}
