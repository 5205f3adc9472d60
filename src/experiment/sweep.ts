/** PSNR as the noise level, or the level that DeamNet is told, runs over its range. */
import { takesSigma, type Model } from '../denoise/catalogue.ts';
import type { Services } from '../denoise/file.ts';
import type { FloatRaster } from '../image/raster.ts';
import { DEFAULT_NOISE } from '../noise/spec.ts';
import { evaluate, type Row, type Trial } from './evaluate.ts';
import { labelOf, noiseOf, type Experiment } from './experiment.ts';

export const SWEEP_SIDE = 192;
export const SWEEP_LEVELS = [5, 15, 25, 35, 50, 75];
export const TOLD_LEVELS = [5, 10, 15, 20, 25, 30, 35, 40, 50, 60, 75];

/** `place` is the model's among all, so that it can look the same in every plot. */
export type Line = [model: string, psnr: number[], place: number];

export interface Sweep {
  noisy: number[];
  /** PSNR at each of SWEEP_LEVELS so far. */
  byLevel: Line[];
  /** PSNR at each of TOLD_LEVELS so far, at the experiment's σ. */
  byTold: Line[];
}

export async function sweep(
  services: Services,
  clean: FloatRaster,
  experiment: Experiment,
  models: Model[],
  onPoint: (sweep: Sweep) => void,
  signal: AbortSignal,
): Promise<Sweep> {
  const result: Sweep = { noisy: [], byLevel: [], byTold: [] };
  const measure = async (model: Model, level: number, more?: Partial<Trial>): Promise<Row> => {
    const noise = { ...noiseOf(experiment), kind: DEFAULT_NOISE.kind, sigma: level };
    const trial = { model: model.id, stages: experiment.stages, noise, ...more };
    return (
      await evaluate(
        services,
        [{ name: '', clean: '' }],
        async () => clean,
        trial,
        undefined,
        signal,
      )
    ).rows[0]!;
  };
  const linesOf = (some: Model[]): Line[] =>
    some.map((model) => [labelOf(model, experiment), [], models.indexOf(model)]);
  const told = models.filter(takesSigma);
  Object.assign(result, { byLevel: linesOf(models), byTold: linesOf(told) });
  for (const [index, level] of SWEEP_LEVELS.entries()) {
    for (const [i, model] of models.entries()) {
      const { psnr, noisyPsnr } = await measure(model, level);
      result.noisy[index] = noisyPsnr;
      result.byLevel[i]![1].push(psnr);
    }
    onPoint(result);
  }
  for (const sigma of TOLD_LEVELS) {
    for (const [i, model] of told.entries())
      result.byTold[i]![1].push((await measure(model, experiment.sigma, { sigma })).psnr);
    onPoint(result);
  }
  return result;
}
