import { Option, type Command } from 'commander';
import { Denoiser } from '../denoise/denoise.ts';
import { applyStrength, FULL, type Amounts } from '../denoise/strength.ts';
import { naming } from '../errors.ts';
import {
  formatOfName,
  OUTPUT_FORMATS,
  planSave,
  usualFormat,
  type SaveOptions,
} from '../image/formats.ts';
import type { Picture } from '../image/picture.ts';
import { readPicture } from '../image/read.ts';
import { sniff } from '../image/sniff.ts';
import { writePicture } from '../image/write.ts';
import { bytesText, durationText } from '../metrics/format.ts';
import { expand, type Input } from './inputs.ts';
import { choose, within, withModelOptions, type Chosen, type ModelOptions } from './options.ts';
import { destination, writeOutput, type Destination, type Wishes } from './outputs.ts';
import { codecs, readPictureFile, withCodecs } from './platform.ts';
import { fail, status, tell } from './terminal.ts';

type Options = ModelOptions & Amounts & Wishes & SaveOptions;

/** Returns what to tell the user. */
async function denoiseFile(
  input: Input,
  label: string,
  target: Destination,
  { lab, settings }: Chosen,
  options: Options,
): Promise<string> {
  const named = <T>(task: () => T | Promise<T>): Promise<T> => naming(input.path, task);
  const file = await readPictureFile(input.path);
  // Only when it is needed, so that skipping a file is quick.
  let opening: Promise<Picture> | undefined;
  const open = (): Promise<Picture> =>
    (opening ??= named(() => withCodecs((loaded) => readPicture(loaded, file))));
  const format =
    target.format ??
    usualFormat(await named(() => sniff(file))) ??
    planSave((await open()).facts, {}).format;
  const output = await target.outputFor(input, format);
  if (options.skipExisting && output.existing)
    return `${label}: skipped, as ${output.name} is there`;

  const picture = await open();
  const save = { ...options, format };
  for (const notice of [...picture.facts.notices, ...planSave(picture.facts, save).losses])
    tell(`${input.path}: ${notice}`);
  const bytes = await named(async () => {
    const denoised = await new Denoiser(lab.runner, lab.models, picture.raster).denoise(settings, {
      onProgress: ({ done, secondsLeft }) =>
        status(`${Math.floor(done * 100)}%, ${durationText(secondsLeft)} left  ${label}`),
    });
    const raster = applyStrength(picture.raster, denoised, options);
    return withCodecs(({ vips }) => writePicture(vips, { ...picture, raster }, save));
  });
  await writeOutput(output, input, bytes);
  const located = picture.facts.hasLocation && !options.removeLocation;
  const warning = located ? '; carries a location, which --remove-location removes' : '';
  return `${label} (${bytesText(file.length)}) → ${output.name} (${bytesText(bytes.length)}${warning})`;
}

async function denoiseFiles(paths: string[], options: Options): Promise<void> {
  const { inputs, earlier } = expand(paths);
  const target = await destination(inputs, options);
  const [chosen] = await Promise.all([choose(options), codecs()]);
  if (earlier > 0) tell(`Earlier results, which are not denoised again: ${earlier}.`);
  for (const [index, input] of inputs.entries()) {
    const label = `${inputs.length > 1 ? `[${index + 1}/${inputs.length}] ` : ''}${input.path}`;
    status(label);
    await denoiseFile(input, label, target, chosen, options).then(tell, fail);
  }
}

export function addDenoising(program: Command): void {
  const format = new Option(
    '--format <name>',
    "the output's format (default: the input's)",
  ).choices(OUTPUT_FORMATS);
  const checkChoice = format.parseArg!.bind(format);
  withModelOptions(program)
    .argument('<input...>', 'pictures, or folders of them')
    .option('-o, --output <path>', 'a file, or a folder ending in / (default: beside each input)')
    .addOption(format.argParser((name) => formatOfName(`file.${name}`) ?? checkChoice(name, '')))
    .option('--quality <1-100>', 'for JPEG, WebP and AVIF', within(1, 100, true))
    .option('--strength <0-100>', 'how much of the noise to remove', within(0, 100), 100)
    .option('--luminance <0-100>', 'the share of that for grain', within(0, 100), 100)
    .option('--colour <0-100>', 'the share of that for colour blotches', within(0, 100), 100)
    .option(
      '--detail <0-100>',
      'how much grain to put back in texture',
      within(0, 100),
      FULL.detail,
    )
    .option('--remove-location', 'keep only metadata that is known to hold no place')
    .option('--overwrite', 'replace earlier results in a folder, instead of numbering new ones')
    .addOption(
      new Option('--skip-existing', 'pass over inputs whose result is there already').conflicts(
        'overwrite',
      ),
    )
    .action(denoiseFiles);
}
