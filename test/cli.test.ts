import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openPicture } from '../src/node/files.ts';
import { applyStrength, FULL } from '../src/denoise/strength.ts';
import { compare } from '../src/metrics/metrics.ts';
import { degrain, folderWith } from './support/command.ts';
import { denoise } from './support/denoising.ts';
import { CLI, hasShared, scratch, shared } from './support/paths.ts';
import { encode, scene } from './support/pictures.ts';

const [clean, noisy] = [scene(96, 64), scene(96, 64, { sigma: 25 })];
const [cleanPng, noisyPng] = [await encode(clean), await encode(noisy)];
const pixels = async (...path: string[]) => (await openPicture(join(...path))).raster;

test('denoises a file alike on both back ends', async () => {
  const folder = folderWith({ 'a.png': noisyPng });
  for (const backend of ['native', 'wasm']) {
    expect(degrain(folder, 'a.png', '-o', `${backend}.png`, '--backend', backend).status).toBe(0);
  }
  const [native, wasm] = [await pixels(folder, 'native.png'), await pixels(folder, 'wasm.png')];
  expect(compare(clean, wasm).psnr).toBeGreaterThan(32);
  expect(compare(native, wasm).psnr).toBeGreaterThan(50);
});

test('--strength 0 gives the input, in the format that is asked for', async () => {
  const folder = folderWith({ 'a.png': noisyPng });
  degrain(folder, 'a.png', '--strength', '0', '--format', 'tif', '--stages', '1');
  expect(await openPicture(join(folder, 'a-denoised.tif'))).toMatchObject({
    raster: noisy,
    facts: { format: 'tiff' },
  });
});

test('--level, --noise-patch, --detail and --shadows reach the default model', async () => {
  const folder = folderWith({ 'a.png': noisyPng });
  degrain(
    folder,
    'a.png',
    '--level',
    '200',
    '--noise-patch',
    '60,4,32,24',
    '--detail',
    '90',
    '--shadows',
    '40',
  );
  const patch = { x: 60, y: 4, width: 32, height: 24 };
  const denoised = await denoise(noisy, 'vdn-photo', { level: 200, patch });
  expect(await pixels(folder, 'a-denoised.png')).toEqual(
    applyStrength(noisy, denoised, { ...FULL, detail: 90, shadows: 40 }),
  );
});

test.each([
  [['--sigma', '90'], /0 to 75/],
  [['--level', '40'], /50 to 300/],
  [['--level', '150', '--sigma', '10'], /leave --level and --noise-patch out/],
  [['--level', '150', '--model', 'vdn'], /takes no --level/],
  [['--noise-patch', '1,2,3'], /four whole numbers/],
  [['--noise-patch', '80,0,32,32'], /a.png: the noise patch lies outside the picture/],
  [['--model', 'x'], /no model "x"/],
  [['-o', 'b.gif'], /writes .jpg/],
  [['-o', 'b.png', '--format', 'jpeg'], /not a name for a JPEG/],
  [['--model', 'vdn', '--stages', '2'], /can't stop early/],
])('refuses %j', (args, message) => {
  expect(degrain(folderWith({ 'a.png': noisyPng }), 'a.png', ...args)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

test('eval and compare print their figures as JSON', () => {
  const folder = folderWith({
    'clean/a.png': cleanPng,
    'clean/._a.png': 'junk',
    'pairs/gt/a.png': cleanPng,
    'pairs/noisy/a.png': noisyPng,
  });
  const json = (...args: string[]) => JSON.parse(degrain(folder, ...args, '--json').stdout);
  const added = json('eval', 'clean', '--noise', 'gaussian:25', '--model', 'deamnet');
  expect(added).toMatchObject({ images: 1, noisyPsnr: expect.closeTo(20.17, 0) });
  expect(added.psnr).toBeGreaterThan(33);
  degrain(folder, 'pairs/noisy/a.png', '-o', 'result.png');
  expect(json('eval', 'pairs')).toMatchObject(json('compare', 'clean/a.png', 'result.png'));
  expect(json('compare', 'result.png', 'result.png').psnr).toBe('Infinity');
  expect(degrain(folder, 'eval', 'clean').stderr).toMatch(/give --noise/);
});

test('eval takes real kinds of noise, and goes on past a bad file', () => {
  const folder = folderWith({ 'a.png': cleanPng, 'b.png': 'junk' });
  const run = (noise: string) => degrain(folder, 'eval', '.', '--json', '--noise', noise);
  const [plain, compressed] = [run('film:12,3'), run('film:12,3+jpeg:20')];
  expect(plain).toMatchObject({ status: 1, stderr: expect.stringMatching(/b\.png: this is not/) });
  const figures = JSON.parse(plain.stdout);
  expect(figures).toMatchObject({ images: 1, failures: [{ name: 'b.png' }] });
  expect(figures.psnr).toBeGreaterThan(figures.noisyPsnr + 2);
  expect(JSON.parse(compressed.stdout).noisyPsnr).not.toBeCloseTo(figures.noisyPsnr, 1);
  expect(run('camera:5').stderr).toMatch(/ISO of --noise must be/);
});

test.skipIf(!hasShared)('a phone photo at 17.9 dB comes out above 30 dB', async () => {
  const folder = scratch();
  degrain(folder, shared('data/eval/sidd-scene7/noisy/33_01.png'), '-o', 'a.png');
  expect(
    compare(
      await pixels(shared('data/eval/sidd-scene7/gt/33_01.png')),
      await pixels(folder, 'a.png'),
    ).psnr,
  ).toBeGreaterThan(30);
});

test('serve sends the isolation headers, and nothing outside the app', async () => {
  const server = spawn(process.execPath, [CLI, 'serve', '--port', '0']);
  onTestFinished(() => void server.kill());
  const port = /127\.0\.0\.1:(\d+)/.exec(String(await once(server.stdout, 'data')))![1];
  const ask = async (path: string) =>
    (await once(get({ host: '127.0.0.1', port, path }), 'response'))[0].resume();
  expect((await ask('/')).headers).toMatchObject({
    'cross-origin-embedder-policy': 'require-corp',
    'cross-origin-opener-policy': 'same-origin',
  });
  for (const path of ['/../package.json', '/%2e%2e/package.json', '/..%2flib/cli.js', '/%'])
    expect((await ask(path)).statusCode).toBe(404);
  expect((await ask('/models/catalogue.json')).statusCode).toBe(200);
});
