/** The public evaluation sets. */
import { listFolder } from '../../src/cli/inputs.ts';
import { openPicture } from '../../src/node/files.ts';
import { casesOf } from '../../src/experiment/evaluate.ts';
import { shared } from './paths.ts';

export const casesIn = (set: string) => casesOf(listFolder(shared(`data/eval/${set}`)));
export const reader = (set: string) => async (path: string) =>
  (await openPicture(shared(`data/eval/${set}/${path}`))).raster;
