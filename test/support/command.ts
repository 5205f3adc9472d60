import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, scratch } from './paths.ts';
import { onDisk } from './pictures.ts';

export const degrain = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd, encoding: 'utf8' });

export function folderWith(files: Record<string, Uint8Array | string>) {
  const folder = scratch();
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(join(folder, name, '..'), { recursive: true });
    onDisk(bytes, name, folder);
  }
  return folder;
}
