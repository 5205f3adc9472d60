import { once } from 'node:events';
import { Option, type Command } from 'commander';
import { denoiseFile, isLarge, warm } from '../denoise/file.ts';
import { FULL } from '../denoise/strength.ts';
import { naming } from '../errors.ts';
import {
  checkFileSize,
  formatOfName,
  OUTPUT_FORMATS,
  planSave,
  usualFormat,
  type OutputFormat,
} from '../image/formats.ts';
import { sniff } from '../image/sniff.ts';
import { bytesText, durationText } from '../metrics/format.ts';
import { readWithin } from '../node/disk.ts';
import { threadedFiles } from './files.ts';
import { expand, type Input } from './inputs.ts';
import { choose, number, withModelOptions, type Chosen, type ModelOptions } from './options.ts';
import {
  destination,
  writeOutput,
  type Destination,
  type Output,
  type OutputOptions,
} from './outputs.ts';
import { fail, status, tell } from './terminal.ts';

type Options = ModelOptions & OutputOptions;

/** A file's place in the batch. */
interface Turn {
  /** Settles when the file before it is done with the network. */
  mine: Promise<unknown>;
  readNext(): void;
  handOn(): void;
}

/** Returns what to tell the user. */
async function denoiseInput(
  input: Input,
  label: string,
  target: Destination,
  { services, recipe }: Chosen,
  turn: Turn,
  skipExisting = false,
): Promise<string[]> {
  const file = await readWithin(input.path, checkFileSize);
  const size = file.length;
  const skip = new AbortController();
  let output: Output | undefined;
  async function aim(format: OutputFormat): Promise<void> {
    output ??= await target.outputFor(input, format);
    if (skipExisting && output.existing) skip.abort();
  }
  // Most files tell their result's name before they are decoded, so skipping them is quick.
  const format = target.format ?? usualFormat(await naming(input.path, () => sniff(file)));
  if (format) await aim(format);
  const saved = await naming(input.path, () =>
    denoiseFile(services, file, recipe, {
      signal: skip.signal,
      async onOpen({ facts, raster }) {
        await aim(planSave(facts, recipe.options).format);
        await turn.mine;
        status(label);
        // A large picture is saved before the next is read.
        if (!isLarge(raster)) turn.readNext();
      },
      onProgress({ done, secondsLeft }) {
        status(`${Math.floor(done * 100)}%, ${durationText(secondsLeft)} left  ${label}`);
        if (done === 1) turn.handOn();
      },
    }),
  ).catch((error: unknown) => (skip.signal.aborted ? undefined : Promise.reject(error)));
  if (!saved) return [`${label}: skipped, as ${output!.name} is there`];

  await writeOutput(output!, input, saved.bytes);
  const warning = saved.hasLocation ? '; carries a location, which --remove-location removes' : '';
  return [
    ...saved.notices.map((notice) => `${input.path}: ${notice}`),
    `${label} (${bytesText(size)}) → ${output!.name} (${bytesText(saved.bytes.length)}${warning})`,
  ];
}

/** While one file is in the network, the last is written and the next is read. Messages keep their order. */
async function denoiseAll(
  inputs: Input[],
  one: (input: Input, label: string, turn: Turn) => Promise<string[]>,
): Promise<void> {
  let mine: Promise<unknown> = Promise.resolve();
  let told = Promise.resolve();
  for (const [index, input] of inputs.entries()) {
    const label = `${inputs.length > 1 ? `[${index + 1}/${inputs.length}] ` : ''}${input.path}`;
    const [next, network] = [new AbortController(), new AbortController()];
    const [mayRead, handedOn] = [once(next.signal, 'abort'), once(network.signal, 'abort')];
    const work = one(input, label, {
      mine,
      readNext: () => next.abort(),
      handOn: () => network.abort(),
    });
    told = Promise.allSettled([work, told]).then(([result]) =>
      result.status === 'fulfilled' ? result.value.forEach(tell) : fail(result.reason),
    );
    mine = Promise.race([handedOn, told]);
    await Promise.race([mayRead, told]);
  }
  await told;
}

async function denoiseFiles(paths: string[], options: Options): Promise<void> {
  const { inputs, earlier } = expand(paths);
  const target = await destination(inputs, options);
  const { services, recipe } = await choose({ ...options, format: target.format });
  if (earlier > 0) tell(`Earlier results, which are not denoised again: ${earlier}.`);
  const files = threadedFiles(() => services.runner.rest());
  const chosen = { services: { ...services, files }, recipe };
  await Promise.all([
    denoiseAll(inputs, (input, label, turn) =>
      denoiseInput(input, label, target, chosen, turn, options.skipExisting),
    ),
    // A fault here comes again with the first file, which reports it.
    warm(services, recipe.settings).catch(() => {}),
  ]);
  await files.close();
}

export function addDenoising(program: Command): void {
  const format = new Option(
    '--format <name>',
    "the output's format (default: the input's, and dng for RAW)",
  ).choices(OUTPUT_FORMATS);
  const checkChoice = format.parseArg!.bind(format);
  withModelOptions(program)
    .argument('<input...>', 'pictures, or folders of them')
    .option('-o, --output <path>', 'a file, or a folder ending in / (default: beside each input)')
    .addOption(format.argParser((name) => formatOfName(`file.${name}`) ?? checkChoice(name, '')))
    .option('--quality <1-100>', 'for JPEG, WebP and AVIF', number)
    .option('--strength <0-100>', 'how much of the noise to remove', number, FULL.strength)
    .option('--luminance <0-100>', 'the share of that for grain', number, FULL.luminance)
    .option('--colour <0-100>', 'the share of that for colour blotches', number, FULL.colour)
    .option('--shadows <0-100>', 'the share of that in dark areas', number, FULL.shadows)
    .option('--highlights <0-100>', 'the share of that in bright areas', number, FULL.highlights)
    .option('--detail <0-100>', 'how much grain to put back in texture', number, FULL.detail)
    .option('--remove-location', 'keep only metadata that is known to hold no place')
    .option('--overwrite', 'replace earlier results in a folder, instead of numbering new ones')
    .addOption(
      new Option('--skip-existing', 'pass over inputs whose result is there already').conflicts(
        'overwrite',
      ),
    )
    .action(denoiseFiles);
}
