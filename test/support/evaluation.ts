/** The public evaluation sets, and the shipped models to measure on them. */
import { listFolder } from '../../src/cli/outputs.ts';
import { openLab, openPicture } from '../../src/cli/platform.ts';
import { casesOf } from '../../src/experiment/evaluate.ts';
import { MODELS, shared } from './paths.ts';

export const lab = await openLab(MODELS, 'auto');
export const casesIn = (set: string) => casesOf(listFolder(shared(`data/eval/${set}`)));
export const reader = (set: string) => async (path: string) =>
  (await openPicture(shared(`data/eval/${set}/${path}`))).raster;
