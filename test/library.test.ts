import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import type * as Library from '../src/node/library.ts';
import { degrain, folderWith } from './support/command.ts';
import { ROOT } from './support/paths.ts';
import { encode, scene } from './support/pictures.ts';

const BUILT = pathToFileURL(join(ROOT, 'lib/index.js')).href;
const { denoise, DegrainError }: typeof Library = await import(BUILT);
const small = await encode(scene(96, 64, { sigma: 25 }));
const large = await encode(scene(2400, 1300, { sigma: 25 }), { format: 'jpeg' });

test('gives the file that the command line writes, even when calls overlap', async () => {
  const folder = folderWith({ 'a.png': small });
  degrain(folder, 'a.png', '-o', 'b.png');
  degrain(folder, 'a.png', '-o', 'c.jpg', '--sigma', '20', '--colour', '50', '--quality', '70');
  const [plain, set] = await Promise.all([
    denoise(small),
    denoise(small, { format: 'jpeg', sigma: 20, colour: 50, quality: 70 }),
  ]);
  expect([plain.format, set.format]).toEqual(['png', 'jpeg']);
  expect(readFileSync(join(folder, 'b.png')).equals(plain.bytes)).toBe(true);
  expect(readFileSync(join(folder, 'c.jpg')).equals(set.bytes)).toBe(true);
});

test('says what a format could not keep', async () => {
  const deep = await encode(scene(32, 32, { bits: 16 }));
  expect((await denoise(deep, { format: 'jpeg' })).notices).toEqual([
    expect.stringMatching(/8 bits/),
  ]);
});

test('reports progress up to 1, and a signal stops it with its own reason', async () => {
  const shares: number[] = [];
  await denoise(large, { onProgress: ({ done }) => shares.push(done) });
  expect(shares.length).toBeGreaterThan(2);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);

  const [stop, reason] = [new AbortController(), new Error('enough')];
  let calls = 0;
  const onProgress = () => void (calls++, stop.abort(reason));
  await expect(denoise(large, { signal: stop.signal, onProgress })).rejects.toBe(reason);
  expect(calls).toBe(1);
  await expect(denoise(small, { signal: stop.signal })).rejects.toBe(reason);
});

test.each([
  ['settings', small, { removelocation: true }],
  ['settings', small, { level: 1000 }],
  ['settings', small, { strength: '50' }],
  ['settings', small, { model: 'gone' }],
  ['settings', 'a.png', {}],
  ['unsupported', new Uint8Array(99), {}],
  ['damaged', small.subarray(0, 300), {}],
  ['storage', small, { checkpoint: 'missing.pth' }],
])('fails with the code %s, and works afterwards (%#)', async (code, bytes: any, options: any) => {
  const error = await denoise(bytes, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DegrainError);
  expect(error.code).toBe(code);
  expect((await denoise(small)).format).toBe('png');
});

test.each(['native', 'wasm'])('a program on %s exits by itself, and prints nothing', (backend) => {
  const folder = folderWith({
    'a.png': small,
    'main.mjs': `
      import { readFileSync } from 'node:fs';
      import { denoise } from '${BUILT}';
      const { format } = await denoise(readFileSync('a.png'), { backend: '${backend}' });
      await denoise(new Uint8Array(9)).catch(() => console.log(format));`,
  });
  expect(
    spawnSync(process.execPath, ['main.mjs'], { cwd: folder, encoding: 'utf8', timeout: 90_000 }),
  ).toMatchObject({ status: 0, stdout: 'png\n', stderr: '' });
});

const node = (...args: string[]) =>
  spawnSync(process.execPath, args, {
    cwd: ROOT,
    env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
    encoding: 'utf8',
    timeout: 60_000,
  });
const NATIVELY = `await (await import('degrain')).denoise((await import('node:fs')).readFileSync('public/icons/icon-192.png'), { backend: 'native' });`;

test("runs natively beside a program's own onnxruntime-node, whichever loads first", () => {
  const own = "await import('onnxruntime-node');";
  for (const steps of [own + NATIVELY, NATIVELY + own])
    expect(node('-e', `(async () => { ${steps} })()`)).toMatchObject({ status: 0, stderr: '' });
});

test('says so where its threads would never start', () => {
  expect(node('--input-type=module', '-e', NATIVELY).stderr).toMatch(/Run the script from a file/);
});
