/** The controls that the photo screen and the batch share. */
import type { ReactNode } from 'react';
import { STAGES, takesLevel, takesSigma, takesStages } from '../../denoise/catalogue.ts';
import { LEVEL } from '../../denoise/profile.ts';
import type { Amounts } from '../../denoise/strength.ts';
import { FORMATS, OUTPUT_FORMATS, planSave, type OutputFormat } from '../../image/formats.ts';
import type { Facts } from '../../image/picture.ts';
import { MAX_SIGMA } from '../../noise/spec.ts';
import { prefer, usePreferences } from '../../state/preferences.ts';
import { chooseLevel, chooseModel, chooseSigma, useRecipe } from '../../state/recipe.ts';
import { useWorker } from '../../state/worker.ts';
import { Notices, Section, Segments, Select, Slider, Switch } from '../parts/controls.tsx';
import { CostNotice } from '../parts/CostNotice.tsx';

const LEVELS = [
  [70, 'Less'],
  [LEVEL.auto, 'Auto'],
  [180, 'More'],
] as const;

export function DenoiseControls({
  estimate,
  picker,
}: {
  estimate?: number | undefined;
  picker?: ReactNode;
}): ReactNode {
  const { model: id, level, sigma, stages, amounts } = useRecipe();
  const models = useWorker((state) => state.models);
  const model = models.find((candidate) => candidate.id === id);
  const amount = (label: string, key: keyof Amounts): ReactNode => (
    <Slider
      label={label}
      max={100}
      value={amounts[key]}
      onChange={(value) => useRecipe.setState({ amounts: { ...amounts, [key]: value } })}
    />
  );
  return (
    <Section title="Denoise">
      {amount('Strength', 'strength')}
      <div className="pair">
        {amount('Luminance', 'luminance')}
        {amount('Colour', 'colour')}
      </div>
      {amount('Detail', 'detail')}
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
            label="Noise level presets"
            value={sigma === undefined ? level : NaN}
            onChange={chooseLevel}
            options={LEVELS}
          />
          {picker}
        </>
      )}
      {model && (
        <>
          <Select
            label="Network"
            value={id}
            onChange={chooseModel}
            options={models.map((m) => [m.id, m.name])}
          />
          <CostNotice model={model} />
          {!takesLevel(model) && <p className="muted">{model.name} finds the level itself.</p>}
          {takesSigma(model) && (
            <Slider
              label="Exact σ"
              max={MAX_SIGMA}
              value={sigma ?? Math.round(estimate ?? 0)}
              text={sigma === undefined ? 'As measured' : String(sigma)}
              onChange={chooseSigma}
            />
          )}
          {takesStages(model) && (
            <Slider
              label="Stages (fewer are faster)"
              min={1}
              max={STAGES}
              value={stages}
              onChange={(value) => useRecipe.setState({ stages: value })}
            />
          )}
        </>
      )}
    </Section>
  );
}

/** `files` are those that are known so far. */
export function SaveControls({
  files,
  isBatch = false,
}: {
  files: Facts[];
  isBatch?: boolean;
}): ReactNode {
  const { format, quality } = useRecipe();
  const removeLocation = usePreferences((state) => state.removeLocation);
  const plans = files.map((facts) => planSave(facts, { format, quality }));
  const shownQuality = plans.find((plan) => plan.quality !== undefined)?.quality;
  const usual = isBatch
    ? 'As each original'
    : `Automatic (${FORMATS[planSave(files[0]!, {}).format].label})`;
  const located = files.filter((facts) => facts.hasLocation).length;
  return (
    <Section title="Save">
      <Select<OutputFormat | undefined>
        label="Format"
        value={format}
        onChange={(value) => useRecipe.setState({ format: value, quality: undefined })}
        options={[
          [undefined, usual],
          ...OUTPUT_FORMATS.map((name) => [name, FORMATS[name].label] as const),
        ]}
      />
      {shownQuality !== undefined && (
        <Slider
          label="Quality"
          min={1}
          max={100}
          value={shownQuality}
          onChange={(value) => useRecipe.setState({ quality: value })}
        />
      )}
      {located > 0 && (
        <Notices
          texts={[
            isBatch
              ? `Photos that carry a location: ${located}.`
              : 'This photo carries a location.',
          ]}
        />
      )}
      <Switch
        label="Remove location"
        value={removeLocation}
        onChange={(value) => prefer({ removeLocation: value })}
      />
      {!isBatch && <Notices texts={[...files[0]!.notices, ...plans[0]!.losses]} />}
    </Section>
  );
}
