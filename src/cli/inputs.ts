/** Finds the pictures that the command line's paths stand for. */
import { readdirSync, statSync, type BigIntStats } from 'node:fs';
import { basename, sep } from 'node:path';
import { isHidden, looksLikePicture, originalStem, splitName } from '../image/formats.ts';

/** Nothing where it can't be had. Whoever opens the path learns why. */
function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

/** The same for every name and link that leads to one file. */
export function identity(path: string): string | undefined {
  const info = statOf(path);
  return info && `${info.dev}:${info.ino}`;
}

/** Unlike `join`, it leaves `link/..` for the system to follow. */
export const inside = (folder: string, name: string): string =>
  folder.endsWith(sep) || folder.endsWith('/') ? folder + name : folder + sep + name;

/** Paths within a folder, with forward slashes. That of a subfolder that can't be read ends in one. */
function walk(folder: string, above: (string | undefined)[]): string[] {
  const chain = [...above, identity(folder)];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const { name } = entry;
    const path = inside(folder, name);
    const info = statOf(path);
    if (isHidden(`${name}/`)) return [];
    // Reading a pipe or a device could take for ever.
    if (!(info ?? entry).isDirectory()) return !info || info.isFile() ? [name] : [];
    if (chain.includes(identity(path))) return [];
    try {
      return walk(path, chain).map((inner) => `${name}/${inner}`);
    } catch {
      return [`${name}/`];
    }
  });
}

export const listFolder = (folder: string): string[] => walk(folder, []).toSorted();

export interface Input {
  path: string;
  /** Its place within the output folder. */
  relative: string;
}

function picturesIn(folder: string): Input[] {
  try {
    return listFolder(folder)
      .filter((path) => path.endsWith('/') || looksLikePicture(path))
      .map((relative) => ({ path: inside(folder, relative), relative }));
  } catch {
    return [];
  }
}

const stemOf = (path: string): string => splitName(basename(path))[0];

/** Within folders, a file named as the result of another input is an earlier result. */
export function expand(paths: string[]): { inputs: Input[]; earlier: number } {
  const all = paths.flatMap((path) => {
    const found = picturesIn(path);
    // A folder without pictures stays in the list, to fail by itself.
    return found.length > 0 ? found : [{ path, relative: basename(path) }];
  });
  const [named, stems] = [new Set(paths), new Set(all.map(({ path }) => stemOf(path)))];
  const inputs = all.filter(
    ({ path }) => named.has(path) || !stems.has(originalStem(basename(path))!),
  );
  return { inputs, earlier: all.length - inputs.length };
}
