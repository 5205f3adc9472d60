import type { ReactNode } from 'react';
import { STAGES, takesLevel, takesSigma, takesStages } from '../../denoise/catalogue.ts';
import { MAX_SIGMA } from '../../noise/spec.ts';
import { useWorker } from '../../state/worker.ts';
import { useLevel } from '../../state/workspace/measures.ts';
import type { Photo } from '../../state/workspace/photo.ts';
import { choose } from '../../state/workspace/store.ts';
import { Section, Select, Slider } from '../parts/controls.tsx';
import { CostNotice } from '../parts/CostNotice.tsx';

export function NetworkControls({ photo }: { photo: Photo }): ReactNode {
  const { choices, facts } = photo;
  const { sigma, stages } = choices;
  const estimate = useLevel(photo);
  const exact = sigma ?? estimate;
  const models = useWorker((state) => state.models);
  const model = models.find(({ id }) => id === choices.model);
  if (!model) return null;
  const replaced = facts?.isMosaic && model.noise === 'photo';
  return (
    <Section title="Advanced">
      <Select
        label="Network"
        value={model.id}
        onChange={(id) => choose({ model: id })}
        options={models.map((m) => [m.id, m.name])}
      />
      {replaced && <p className="muted">VDN RAW takes its place on this sensor’s data.</p>}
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
      {takesStages(model) && !replaced && (
        <Slider
          label="Stages (fewer are faster)"
          min={1}
          max={STAGES}
          value={stages}
          onChange={(value) => choose({ stages: value })}
        />
      )}
    </Section>
  );
}
