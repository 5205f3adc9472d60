/** Reads files, and puts the operating system's errors in plain words. */
import { readdir, readFile, stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { DegrainError, naming } from '../errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is a file, not a folder',
  EEXIST: 'a part of its path is a file, not a folder',
  ELOOP: 'it is a link that leads round in a loop',
  ENAMETOOLONG: 'its name is too long',
  ENOSPC: 'the disk is full',
};

function causeOf(
  { code = '', errno = 0 }: NodeJS.ErrnoException,
  path: string,
): string | undefined {
  // Node has put this character in place of the bytes that it could not decode.
  if (code === 'ENOENT' && path.includes('\ufffd')) return 'its name is not valid UTF-8. Rename it';
  return CAUSES[code] ?? getSystemErrorMap().get(errno)?.[1];
}

/** Runs a task on a file, so that any failure names the file and a cause that a person can read. */
export const onFile = <T>(path: string, task: () => T | Promise<T>): Promise<T> =>
  naming(path, async () => {
    try {
      return await task();
    } catch (error) {
      const cause = causeOf(error as NodeJS.ErrnoException, path);
      throw cause ? new DegrainError('storage', `${cause}.`, { cause: error }) : error;
    }
  });

/** `check` is given the file's size before it is read. */
export const readWithin = (path: string, check: (bytes: number) => void): Promise<Uint8Array> =>
  onFile(path, async () => {
    const info = await stat(path);
    if (info.isDirectory()) {
      await readdir(path);
      throw new DegrainError('storage', 'the folder holds no pictures.');
    }
    check(info.size);
    return readFile(path);
  });
