/** Long measurements: a folder's figures, and the benchmark. */
import type { Services } from '../denoise/file.ts';
import { naming } from '../errors.ts';
import { benchmark, type Timing } from '../experiment/benchmark.ts';
import { casesOf, evaluate, type Evaluation } from '../experiment/evaluate.ts';
import { labelOf, modelFor, noiseOf, SLOTS, type Experiment } from '../experiment/experiment.ts';
import { toFloat, type Raster } from '../image/raster.ts';
import { developed } from '../image/raw/develop.ts';
import { catalogue } from './models.ts';

export interface FolderResult {
  /** True where the folder has its own noisy pictures. */
  pairs: boolean;
  evaluations: [model: string, Evaluation][];
}

export async function measureFolder(
  services: Services<Blob>,
  files: Map<string, File>,
  experiment: Experiment,
  onProgress: (done: number) => void,
  signal: AbortSignal,
): Promise<FolderResult> {
  const cases = casesOf([...files.keys()]);
  const pairs = cases[0]!.noisy !== undefined;
  const read = async (path: string): Promise<Raster> =>
    developed((await naming(path, () => services.files.read(files.get(path)!))).raster);
  const evaluations: FolderResult['evaluations'] = [];
  let done = 0;
  for (const slot of SLOTS) {
    const model = modelFor(slot, experiment, services.models, pairs);
    const { stages, grey } = experiment;
    const trial = { model: model.id, stages, noise: noiseOf(experiment), grey };
    const onRow = (): void => onProgress(++done / (SLOTS.length * cases.length));
    evaluations.push([
      labelOf(model, experiment),
      await evaluate(services, cases, read, trial, onRow, signal),
    ]);
  }
  return { pairs, evaluations };
}

export async function measureSpeed(
  services: Services<Blob>,
  sample: File,
  rounds: number,
  onProgress: (done: number) => void,
  signal: AbortSignal,
): Promise<Timing[]> {
  const { raster } = await services.files.read(sample);
  return benchmark(services, await catalogue(), toFloat(raster), rounds, onProgress, signal);
}
