/** Long measurements: a folder's figures, and the benchmark. */
import { Latest } from '../denoise/queue.ts';
import { benchmark, type Timing } from '../experiment/benchmark.ts';
import { casesOf, evaluate, type Evaluation } from '../experiment/evaluate.ts';
import { FAMILIES, modelFor, noiseOf, type Experiment } from '../experiment/experiment.ts';
import { toFloat, type Raster } from '../image/raster.ts';
import { catalogue } from './library.ts';
import type { Workshop } from './workshop.ts';

export interface FolderResult {
  /** True where the folder has its own noisy pictures. */
  pairs: boolean;
  evaluations: [model: string, Evaluation][];
}

export class MeasuringDesk {
  readonly #latest = new Latest();

  constructor(private readonly workshop: Workshop) {}

  cancel(): void {
    this.#latest.next();
  }

  async folder(
    files: Map<string, File>,
    experiment: Experiment,
    onProgress: (done: number) => void,
  ): Promise<FolderResult> {
    const { workshop } = this;
    const signal = this.#latest.next();
    const cases = casesOf([...files.keys()]);
    const pairs = cases[0]!.noisy !== undefined;
    const read = async (path: string): Promise<Raster> =>
      (await workshop.files.read(files.get(path)!, path)).raster;
    const evaluations: FolderResult['evaluations'] = [];
    let done = 0;
    for (const family of FAMILIES) {
      const model = modelFor(family, experiment, workshop.models, pairs);
      const trial = {
        model: model.id,
        stages: experiment.stages,
        noise: noiseOf(experiment),
        grey: experiment.grey,
      };
      const onRow = (): void => onProgress(++done / (FAMILIES.length * cases.length));
      evaluations.push([model.name, await evaluate(workshop, cases, read, trial, onRow, signal)]);
    }
    return { pairs, evaluations };
  }

  async benchmark(
    sample: File,
    rounds: number,
    onProgress: (done: number) => void,
  ): Promise<Timing[]> {
    const signal = this.#latest.next();
    const { raster } = await this.workshop.files.read(sample);
    return benchmark(this.workshop, await catalogue(), toFloat(raster), rounds, onProgress, signal);
  }
}
