/** Decides where each result goes. No input is ever written over. */
import { existsSync, readdirSync, statSync, type BigIntStats } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { Refusal } from '../errors.ts';
import {
  formatOfName,
  FORMATS,
  looksLikePicture,
  outputName,
  splitName,
  uniqueNames,
  type OutputFormat,
} from '../image/formats.ts';

const statOf = (path: string): BigIntStats | undefined =>
  existsSync(path) ? statSync(path, { bigint: true }) : undefined;
const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

/** The same for every name and link that leads to one file. */
function identity(path: string): string {
  const info = statOf(path);
  return info ? `${info.dev}:${info.ino}` : resolve(path);
}

/** Paths within a folder and its subfolders, with forward slashes. */
export const listFolder = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => !isFolder(join(folder, path)))
    .map((path) => path.replaceAll(sep, '/'))
    .toSorted();

export interface Input {
  path: string;
  /** Its place within the output folder. */
  relative: string;
}

export function expand(paths: string[]): Input[] {
  return paths.flatMap((path) => {
    const found = isFolder(path) ? listFolder(path).filter(looksLikePicture) : [];
    // A folder without pictures stays in the list, to fail by itself.
    if (found.length === 0) return [{ path, relative: basename(path) }];
    return found.map((relative) => ({ path: join(path, relative), relative }));
  });
}

export interface Destination {
  /** The format that the options or the output's name ask for. */
  format: OutputFormat | undefined;
  pathFor(input: Input, format: OutputFormat): string;
}

interface Wishes {
  output?: string;
  format?: OutputFormat;
  overwrite?: boolean;
  checkpoint?: string;
}

export function destination(
  inputs: Input[],
  { output, format, overwrite, checkpoint }: Wishes,
): Destination {
  const untouchable = new Set(
    [...inputs.map(({ path }) => path), ...(checkpoint ? [checkpoint] : [])].map(identity),
  );
  if (output !== undefined && !/[/\\]$/.test(output) && !isFolder(output)) {
    if (inputs.length > 1)
      throw new Refusal(`With several inputs, -o must be a folder: write ${output}${sep}`);
    if (untouchable.has(identity(output)))
      throw new Refusal(`${output} is an input, and Degrain never overwrites one.`);
    const named = formatOfName(output);
    if (named && format && named !== format)
      throw new Refusal(`${output} is not a name for a ${FORMATS[format].label} file.`);
    if (!named && !format && splitName(output)[1]) {
      throw new Refusal(`${output}: Degrain writes .jpg, .png, .webp, .avif and .tif files.`);
    }
    return { format: format ?? named, pathFor: () => output };
  }
  const unique = uniqueNames();
  return {
    format,
    pathFor({ path, relative }, chosen) {
      const wanted = outputName(output === undefined ? join(path) : join(output, relative), chosen);
      for (;;) {
        const candidate = unique(wanted);
        if (overwrite ? !untouchable.has(identity(candidate)) : !existsSync(candidate))
          return candidate;
      }
    },
  };
}
