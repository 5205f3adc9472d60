/** `degrain eval` and `degrain compare`. */
import { join } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { DegrainError } from '../errors.ts';
import { casesOf, evaluate } from '../experiment/evaluate.ts';
import type { Raster } from '../image/raster.ts';
import { developed } from '../image/raw/develop.ts';
import { psnrText, ssimText } from '../metrics/format.ts';
import { compare, type Scores } from '../metrics/metrics.ts';
import { onFile } from '../node/disk.ts';
import { openPicture } from '../node/files.ts';
import { DEFAULT_NOISE, ISO, MAX_GRAIN, MAX_SIGMA, type NoiseSpec } from '../noise/spec.ts';
import { listFolder } from './inputs.ts';
import { choose, within, withModelOptions, type ModelOptions } from './options.ts';
import { fail, printable, status } from './terminal.ts';

interface Options extends ModelOptions {
  noise?: NoiseSpec;
  seed: number;
  clip?: boolean;
  grey?: boolean;
  json?: boolean;
}

const NOISES =
  'gaussian:σ, case1, case2, case3, camera:ISO or film:σ[,size], then +jpeg:quality if wanted';

function parseKind(text: string): Partial<NoiseSpec> {
  const sigmaOf = within('The σ of --noise', 0, MAX_SIGMA);
  const [, kind, first, second] = /^(\w+):([^,]+)(?:,(.+))?$/.exec(text) ?? [];
  if (text === 'case1' || text === 'case2' || text === 'case3') return { kind: text };
  if (kind === 'gaussian' && !second) return { kind, sigma: sigmaOf(first!) };
  if (kind === 'camera' && !second)
    return { kind, iso: within('The ISO of --noise', ISO.least, ISO.most, true)(first!) };
  if (kind !== 'film') throw new InvalidArgumentError(`It must be ${NOISES}.`);
  const grain = second && { grain: within('The size of --noise', 1, MAX_GRAIN, true)(second) };
  return { kind, sigma: sigmaOf(first!), ...grain };
}

function parseNoise(text: string): NoiseSpec {
  const [, kind, quality] = /^(.*?)(?:\+jpeg:(.*))?$/s.exec(text)!;
  const jpeg = quality === undefined ? 0 : within('The quality of --noise', 1, 100, true)(quality);
  return { ...DEFAULT_NOISE, ...parseKind(kind!), jpeg };
}

const rasterAt = async (path: string): Promise<Raster> =>
  developed((await openPicture(path)).raster);

/** JSON has no infinity, and null would read as "not measured". */
const printJson = (result: object): void =>
  console.log(
    JSON.stringify(result, (_, value: unknown) => (value === Infinity ? 'Infinity' : value)),
  );

const line = ({ psnr, ssim }: Scores): string =>
  `PSNR ${psnrText(psnr)} dB  SSIM ${ssimText(ssim)}`;

async function evaluateFolder(folder: string, options: Options): Promise<void> {
  const cases = await onFile(folder, () => casesOf(listFolder(folder)));
  if (Boolean(cases[0]!.noisy) === Boolean(options.noise)) {
    throw new DegrainError(
      'settings',
      options.noise
        ? `${folder} has its own noisy/ pictures, so leave --noise out.`
        : `${folder} has no noisy/ and gt/ folders, so give --noise, such as --noise gaussian:25.`,
    );
  }
  const { services, recipe } = await choose(options);
  const { settings } = recipe;
  const noise = options.noise && {
    ...options.noise,
    seed: options.seed,
    clip: options.clip ?? false,
  };
  const { rows, ...means } = await evaluate(
    services,
    cases,
    (path) => rasterAt(join(folder, path)),
    { ...settings, noise, grey: options.grey },
    (row) => {
      if ('cause' in row) fail(new DegrainError('damaged', row.cause));
      else if (options.json) status(row.name);
      else console.log(`${line(row)}  ${printable(row.name)}`);
    },
  );
  status('');
  if (options.json) printJson({ ...means, images: rows.length, model: settings.model, rows });
  else
    console.log(`${line(means)}  mean of ${rows.length} (noisy: ${psnrText(means.noisyPsnr)} dB)`);
}

async function compareFiles(
  reference: string,
  test: string,
  { json }: { json?: boolean },
): Promise<void> {
  const scores = compare(await rasterAt(reference), await rasterAt(test));
  if (json) printJson(scores);
  else console.log(line(scores));
}

export function addMeasuring(program: Command): void {
  withModelOptions(program.command('eval'))
    .description('measure a model on clean pictures with added noise, or on noisy/ and gt/')
    .argument('<dir>')
    .option('--noise <kind>', NOISES, parseNoise)
    .option('--seed <number>', "the first picture's seed", within('--seed', 0, 2 ** 31, true), 0)
    .option('--clip', 'round and clip the noisy picture to 8 bits')
    .option('--grey', 'turn clean pictures grey first')
    .option('--json', 'print one JSON object')
    .action(evaluateFolder);
  program
    .command('compare')
    .description('PSNR and SSIM of one picture against another')
    .argument('<reference>')
    .argument('<test>')
    .option('--json', 'print one JSON object')
    .action(compareFiles);
}
