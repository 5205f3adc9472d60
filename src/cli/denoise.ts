import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Option, type Command } from 'commander';
import writeFileAtomic from 'write-file-atomic';
import { Denoiser } from '../denoise/denoise.ts';
import { applyStrength, FULL, type Amounts } from '../denoise/strength.ts';
import { naming } from '../errors.ts';
import { formatOfName, OUTPUT_FORMATS, planSave, type OutputFormat } from '../image/formats.ts';
import { writePicture } from '../image/write.ts';
import { durationText } from '../metrics/format.ts';
import { choose, within, withModelOptions, type ModelOptions } from './options.ts';
import { destination, expand } from './outputs.ts';
import { codecs, openPicture } from './platform.ts';
import { fail, status, tell } from './terminal.ts';

interface Options extends ModelOptions, Amounts {
  output?: string;
  format?: OutputFormat;
  quality?: number;
  removeLocation?: boolean;
  overwrite?: boolean;
}

async function denoiseFiles(paths: string[], options: Options): Promise<void> {
  const inputs = expand(paths);
  const target = destination(inputs, options);
  const [{ lab, settings }, { vips }] = await Promise.all([choose(options), codecs()]);
  const save = { ...options, format: target.format };

  for (const [index, input] of inputs.entries()) {
    const label = `${inputs.length > 1 ? `[${index + 1}/${inputs.length}] ` : ''}${input.path}`;
    try {
      status(label);
      const picture = await openPicture(input.path);
      const { format, losses } = planSave(picture.facts, save);
      for (const notice of [...picture.facts.notices, ...losses]) tell(`${input.path}: ${notice}`);
      await naming(input.path, async () => {
        const denoised = await new Denoiser(lab.runner, lab.models, picture.raster).denoise(
          settings,
          {
            onProgress: ({ done, secondsLeft }) =>
              status(`${Math.floor(done * 100)}%, ${durationText(secondsLeft)} left  ${label}`),
          },
        );
        const bytes = writePicture(
          vips,
          { ...picture, raster: applyStrength(picture.raster, denoised, options) },
          save,
        );
        const path = target.pathFor(input, format);
        await mkdir(dirname(path), { recursive: true });
        await writeFileAtomic(path, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
        const located = picture.facts.hasLocation && !options.removeLocation;
        tell(
          `${label} → ${path}${located ? ' (carries a location; --remove-location removes it)' : ''}`,
        );
      });
    } catch (error) {
      fail(error);
    }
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
    .option('--remove-location', 'leave GPS data and place names out')
    .option('--overwrite', 'replace earlier results in a folder, instead of numbering new ones')
    .action(denoiseFiles);
}
