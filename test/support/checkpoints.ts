import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { available, hasShared, ROOT, scratch, shared } from './paths.ts';

/** PyTorch writes the test checkpoints. */
export const hasPytorch =
  hasShared && available(existsSync(process.env.DEGRAIN_PYTHON_ENV ?? join(ROOT, 'training/.env')));

let folder: string | undefined;

export function checkpoint(name: string) {
  if (!folder) {
    folder = scratch();
    execFileSync(join(ROOT, 'training/run'), [
      'python',
      join(ROOT, 'training/tests/write_checkpoints.py'),
      folder,
    ]);
  }
  return join(folder, name);
}

export const reference = (name: string) =>
  new Float32Array(Uint8Array.from(readFileSync(shared(`reference/${name}.f32`))).buffer);

/** The input for which the authors' outputs were recorded. */
export function referenceTile(channels: number) {
  const data = Float32Array.from({ length: channels * 32 * 48 }, (_, i) => {
    let h = i + Math.imul(1001, 0x9e3779b9);
    h = Math.imul(h ^ (h >>> 16), 0x7feb352d);
    h = Math.imul(h ^ (h >>> 15), 0x846ca68b);
    return ((h ^ (h >>> 16)) >>> 0) / 2 ** 32;
  });
  return { width: 48, height: 32, data };
}

/** What each graph should give, from the authors' raw outputs. */
export function expectedOutputs(name: string): Record<string, Float32Array> {
  if (name !== 'vdn') return { denoise: reference(`${name}.output`) };
  const [noise, logs, plane] = [reference('vdn.dnet'), reference('vdn.snet'), 32 * 48];
  const sigma = (i: number) => Math.sqrt(Math.exp(logs[3 * plane + i]!) / (Math.exp(logs[i]!) + 1));
  return {
    denoise: referenceTile(3).data.map((value, i) => value - noise[i]!),
    sigma: new Float32Array(plane).map(
      (_, i) => (sigma(i) + sigma(plane + i) + sigma(2 * plane + i)) / 3,
    ),
  };
}
