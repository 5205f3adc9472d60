/** Decides where each result goes, and writes it. Nothing but a picture is replaced, and no input. */
import { existsSync, lstatSync, realpathSync, type Stats } from 'node:fs';
import { mkdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { DegrainError } from '../errors.ts';
import {
  formatOfName,
  FORMATS,
  outputName,
  splitName,
  uniqueNames,
  type OutputFormat,
} from '../image/formats.ts';
import { identity, inside, isFolder, type Input } from './inputs.ts';
import { onFile } from '../node/disk.ts';

/** Where a folder is, or will be once the missing ones on the way have been made. */
function realFolder(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return resolve(path);
  const joined = join(realFolder(dirname(path)), basename(path));
  return existsSync(joined) ? realpathSync.native(joined) : joined;
}

export interface Output {
  /** As the user would spell it. */
  name: string;
  /** The one spelling that is checked and then written. */
  path: string;
  /** What is there now. A link is not followed. */
  existing: Stats | undefined;
}

const locate = (name: string): Promise<Output> =>
  onFile(name, () => {
    const path = join(realFolder(dirname(name)), basename(name));
    return { name, path, existing: lstatSync(path, { throwIfNoEntry: false }) };
  });

function checkReplaceable({ name, existing }: Output): void {
  if (!existing || (existing.isFile() && formatOfName(name))) return;
  const kind = existing.isSymbolicLink()
    ? 'a link'
    : existing.isDirectory()
      ? 'a folder'
      : existing.isFile()
        ? 'not named as a picture'
        : 'not a regular file';
  throw new DegrainError('storage', `${name} is ${kind}, so Degrain won't replace it.`);
}

export interface Destination {
  /** The format that the options or the output's name ask for. */
  format: OutputFormat | undefined;
  outputFor(input: Input, format: OutputFormat): Promise<Output>;
}

export interface OutputOptions {
  output?: string;
  format?: OutputFormat | undefined;
  overwrite?: boolean;
  skipExisting?: boolean;
  checkpoint?: string;
}

export async function destination(inputs: Input[], options: OutputOptions): Promise<Destination> {
  const { output, format, overwrite, skipExisting, checkpoint } = options;
  const sources = [...inputs.map(({ path }) => path), ...(checkpoint ? [checkpoint] : [])];
  const untouchable = new Set(sources.flatMap((path) => identity(path) ?? []));
  const isInput = ({ path }: Output): boolean => untouchable.has(identity(path)!);

  if (output !== undefined && !/[/\\]$/.test(output) && !isFolder(realFolder(output))) {
    if (inputs.length > 1)
      throw new DegrainError(
        'settings',
        `With several inputs, -o must be a folder: write ${output}${sep}`,
      );
    const file = await locate(output);
    if (isInput(file))
      throw new DegrainError(
        'settings',
        `${output} is an input, and Degrain never overwrites one.`,
      );
    checkReplaceable(file);
    const named = formatOfName(output);
    if (named && format && named !== format)
      throw new DegrainError(
        'settings',
        `${output} is not a name for a ${FORMATS[format].label} file.`,
      );
    if (!named && !format && splitName(output)[1]) {
      throw new DegrainError(
        'settings',
        `${output}: Degrain writes .jpg, .png, .webp, .avif, .tif and .dng files.`,
      );
    }
    return { format: format ?? named, outputFor: async () => file };
  }
  const unique = uniqueNames();
  const taken = new Set<string>();
  return {
    format,
    async outputFor({ path, relative }, chosen) {
      const wanted = outputName(output === undefined ? path : inside(output, relative), chosen);
      for (;;) {
        const file = await locate(unique(wanted));
        const free = overwrite || skipExisting ? !isInput(file) : !file.existing;
        if (!free || taken.has(file.path)) continue;
        taken.add(file.path);
        checkReplaceable(file);
        return file;
      }
    },
  };
}

/** The file appears whole or not at all, and is open to no one whom the input is closed to. */
export function writeOutput(
  { name, path, existing }: Output,
  input: Input,
  bytes: Uint8Array,
): Promise<void> {
  return onFile(name, async () => {
    const allowed = (await stat(input.path)).mode & (existing?.mode ?? ~process.umask());
    await mkdir(dirname(path), { recursive: true });
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    await writeFileAtomic(path, buffer, { mode: 0o600 | (allowed & 0o066) });
  });
}
