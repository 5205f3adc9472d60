/** What the playground and the benchmark ask of the worker. */
import { create } from 'zustand';
import type { Timing } from '../experiment/benchmark.ts';
import type { Experiment } from '../experiment/experiment.ts';
import type { Sweep } from '../experiment/sweep.ts';
import type { Rect } from '../image/raster.ts';
import type { Scores } from '../metrics/metrics.ts';
import type { FolderResult } from '../worker/measuring.ts';
import type { PaneFacts, PaneId } from '../worker/playground.ts';
import { useMeasured, type Measured } from './measured.ts';
import type { Folder } from './playground.ts';
import { sampleFile } from './samples.ts';
import { callWorker, follow } from './worker.ts';

export type ByPane<T> = Partial<Record<PaneId, T>>;

export const usePanes = (
  subject: number,
  experiment: Experiment,
  panes: PaneId[],
): Measured<ByPane<PaneFacts>> =>
  useMeasured(['panes', subject, experiment, panes], 60, async (signal, publish) => {
    const known: ByPane<PaneFacts> = {};
    // One at a time, so that each network's time is its own. Noisy stands in for the rest.
    for (const id of new Set<PaneId>(['noisy', ...panes])) {
      known[id] = await callWorker((api) => api.playground.pane(id, experiment, signal));
      publish({ ...known });
    }
    return known;
  });

export const useScoresWithin = (
  subject: number,
  experiment: Experiment,
  panes: PaneId[],
  rect: Rect | undefined,
): Measured<ByPane<Scores>> =>
  useMeasured(['scores', subject, experiment, panes, rect], 150, async () =>
    rect ? callWorker((api) => api.playground.scoresWithin(panes, experiment, rect)) : {},
  );

export const useSweep = (subject: number, experiment: Experiment): Measured<Sweep> =>
  useMeasured(['sweep', subject, experiment], 200, (signal, publish) =>
    follow(signal, publish, (api, tell) => api.playground.sweep(experiment, tell, signal)),
  );

/** A number is the share that is done. */
export const useFolder = (
  { id, files }: Folder,
  experiment: Experiment,
): Measured<FolderResult | number> =>
  useMeasured<FolderResult | number>(
    ['folder', id, experiment],
    300,
    (signal, publish) =>
      follow(signal, publish, (api, tell) => api.measureFolder(files, experiment, tell, signal)),
    true,
  );

/** The benchmark's last run, and the machine as it was then. */
export const useLastRun = create(() => ({ run: 0, machine: '' }));

/** A number is the share that is done. */
export const useBenchmark = (run: number, rounds: number): Measured<Timing[] | number> =>
  useMeasured<Timing[] | number>(
    ['benchmark', run],
    0,
    async (signal, publish) => {
      const sample = await sampleFile('coffee');
      return follow(signal, publish, (api, tell) => api.measureSpeed(sample, rounds, tell, signal));
    },
    true,
  );
