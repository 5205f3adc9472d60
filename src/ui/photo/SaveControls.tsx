import type { ReactNode } from 'react';
import { FORMATS, formatsFor, planSave, type OutputFormat } from '../../image/formats.ts';
import type { Facts } from '../../image/picture.ts';
import { prefer } from '../../state/preferences.ts';
import { recipeOf, type Choices } from '../../state/workspace/choices.ts';
import { choose } from '../../state/workspace/store.ts';
import { Notices, Section, Select, Slider, Switch } from '../parts/controls.tsx';

export function SaveControls({ choices, facts }: { choices: Choices; facts: Facts }): ReactNode {
  const { options } = recipeOf(choices, facts);
  const { format, quality, losses } = planSave(facts, options);
  return (
    <Section title="Save">
      <Select<OutputFormat | undefined>
        label="Format"
        value={options.format}
        onChange={(value) => choose({ format: value })}
        options={[
          [undefined, `Automatic (${FORMATS[planSave(facts, {}).format].label})`],
          ...formatsFor(facts).map((name) => [name, FORMATS[name].label] as const),
        ]}
      />
      {quality !== undefined && (
        <Slider
          label="Quality"
          min={1}
          max={100}
          value={quality}
          text={quality === 100 && format !== 'jpeg' ? '100, lossless' : String(quality)}
          onChange={(value) => choose({ quality: { format, value } })}
        />
      )}
      {facts.hasLocation && <Notices texts={['This photo carries a location.']} />}
      <Switch
        label="Remove location"
        value={choices.removeLocation}
        onChange={(removeLocation) => prefer({ removeLocation })}
      />
      <Notices texts={[...facts.notices, ...losses]} />
    </Section>
  );
}
