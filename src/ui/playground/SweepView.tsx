import type { ReactNode } from 'react';
import type { Experiment } from '../../experiment/experiment.ts';
import { SWEEP_LEVELS, TOLD_LEVELS, type Sweep } from '../../experiment/sweep.ts';
import { useSweep } from '../../state/measurements.ts';
import { Failure } from '../parts/controls.tsx';
import { Plot } from './Plot.tsx';

const EMPTY: Sweep = { noisy: [], byLevel: [], byTold: [] };

export function SweepView({
  experiment,
  subjectId,
}: {
  experiment: Experiment;
  subjectId: number;
}): ReactNode {
  const { value = EMPTY, error, done, retry } = useSweep(subjectId, experiment);
  return (
    <div className="scroller stack" aria-busy={!done}>
      <Failure text={error} onRetry={retry} />
      <Plot
        title="PSNR as the noise grows"
        across="True σ"
        levels={SWEEP_LEVELS}
        lines={value.byLevel}
        noisy={value.noisy}
      />
      <Plot
        title={`Telling DeamNet the wrong σ, when it is ${experiment.sigma}`}
        across="Given σ"
        levels={TOLD_LEVELS}
        lines={value.byTold}
      />
    </div>
  );
}
