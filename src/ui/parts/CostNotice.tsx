import type { ReactNode } from 'react';
import type { Model } from '../../denoise/catalogue.ts';
import { durationText } from '../../metrics/format.ts';
import { studio, useStudio } from '../../state/studio.ts';
import { Notices } from './controls.tsx';
import { useTask } from './useTask.ts';

/** How slow a paper-size model is on this device. Says nothing of a shipped one. */
export function CostNotice({ model }: { model: Model }): ReactNode {
  const mode = useStudio((state) => state.backend?.mode);
  const { value: speed } = useTask(`${model.id} ${mode}`, () =>
    studio((api) => api.macPerSecond()),
  );
  if (!model.layout || !speed) return null;
  const time = durationText((model.graphs.denoise.mac * 1e6) / speed);
  const colour = model.channels === 1 ? ', and three times that in colour' : '';
  return <Notices texts={[`${model.name} takes about ${time} a megapixel here${colour}.`]} />;
}
