/** What the command line does to the file system. */
import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { onFile } from '../src/node/disk.ts';
import { degrain, folderWith } from './support/command.ts';
import { available, CLI, scratch } from './support/paths.ts';
import { encode, scene } from './support/pictures.ts';

const [cleanPng, noisyPng] = [
  await encode(scene(96, 64)),
  await encode(scene(96, 64, { sigma: 25 })),
];
const listed = (...path: string[]) => readdirSync(join(...path)).toSorted();
const text = (...path: string[]) => readFileSync(join(...path), 'utf8');

test('a batch goes on past bad files, keeps equal names apart, and exits non-zero', () => {
  const folder = folderWith({
    'x/a.png': noisyPng,
    'y/a.png': cleanPng,
    'bad.png': 'text',
    'out/a-denoised.png': 'earlier work',
  });
  const { status, stderr } = degrain(folder, 'bad.png', 'x/a.png', 'absent.png', 'y', '-o', 'out/');
  expect(status).toBe(1);
  expect(stderr).toMatch(/bad.png: this is not a picture[^]*absent.png: there is no such file/);
  expect(readdirSync(join(folder, 'out')).toSorted()).toEqual([
    'a-denoised-2.png',
    'a-denoised-3.png',
    'a-denoised.png',
  ]);
  expect(readFileSync(join(folder, 'out/a-denoised.png'), 'utf8')).toBe('earlier work');
});

test('never overwrites an input, under any name', () => {
  const folder = folderWith({ 'a.png': noisyPng, 'a-denoised.png': noisyPng });
  linkSync(join(folder, 'a.png'), join(folder, 'link.png'));
  for (const output of ['a.png', './link.png'])
    expect(degrain(folder, 'a.png', '-o', output).stderr).toMatch(/never overwrites/);
  expect(degrain(folder, 'a.png', 'a-denoised.png', '--overwrite').status).toBe(0);
  for (const name of ['a.png', 'a-denoised.png'])
    expect(readFileSync(join(folder, name)).equals(noisyPng)).toBe(true);
});

test.skipIf(process.platform === 'win32')(
  'a write that fails halfway leaves nothing behind',
  () => {
    const folder = folderWith({ 'a.png': noisyPng });
    const { signal } = spawnSync(
      'sh',
      ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, CLI, 'a.png'],
      { cwd: folder },
    );
    // Only a write that has passed the limit gets this signal.
    expect(signal).toBe('SIGXFSZ');
    expect(readdirSync(folder)).toEqual(['a.png']);
  },
);

test('a second run passes over its own results, and can replace or skip them', () => {
  const folder = folderWith({ 'roll/a.png': noisyPng, 'roll/alone-denoised.png': noisyPng });
  expect(degrain(folder, 'roll/').stderr).toMatch(
    /a\.png \(\d+ kB\) → roll.a-denoised\.png \(\d+ kB\)/,
  );
  const result = join(folder, 'roll/a-denoised.png');
  const [names, first] = [listed(folder, 'roll'), readFileSync(result)];
  expect(names).toContain('alone-denoised-denoised.png');
  writeFileSync(result, 'earlier work');
  writeFileSync(join(folder, 'roll/b.png'), noisyPng);
  expect(degrain(folder, 'roll/', '--skip-existing')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/a\.png: skipped/),
  });
  expect(text(result)).toBe('earlier work');
  expect(degrain(folder, 'roll/', '--overwrite').status).toBe(0);
  expect(readFileSync(result).equals(first)).toBe(true);
  expect(listed(folder, 'roll')).toEqual([...names, 'b-denoised.png', 'b.png']);
});

test('a refused permission is put in plain words', async () => {
  const denied = Object.assign(new Error("EACCES: permission denied, open 'a.png'"), {
    code: 'EACCES',
  });
  await expect(onFile('a.png', () => Promise.reject(denied))).rejects.toThrow(
    /^a\.png: permission is denied\.$/,
  );
});

describe.skipIf(process.platform !== 'linux')('on Linux', () => {
  test.each([
    'missing/../a.png',
    'm/n/../../a.png',
    'deep/../../a.png',
    'missing/../deep/../../a.png',
    'here/a.png',
    'alias.png',
  ])('-o %s is the input', (output) => {
    const folder = folderWith({ 'a.png': noisyPng, 'x/y/keep': '' });
    for (const [name, target] of [
      ['deep', 'x/y'],
      ['here', '.'],
      ['alias.png', 'a.png'],
    ])
      symlinkSync(target, join(folder, name));
    const before = listed(folder);
    expect(degrain(folder, 'a.png', '-o', output).stderr).toMatch(/never overwrites/);
    expect([listed(folder), readFileSync(join(folder, 'a.png')).equals(noisyPng)]).toEqual([
      before,
      true,
    ]);
  });

  test('only a regular file with the name of a picture is replaced', () => {
    const folder = folderWith({ 'a.png': noisyPng, README: 'words', 'old.png': 'old' });
    execFileSync('mkfifo', [join(folder, 'pipe.png')]);
    symlinkSync('README', join(folder, 'link.png'));
    symlinkSync('nowhere', join(folder, 'a-denoised.png'));
    for (const [args, cause] of [
      [['-o', 'README'], 'not named as a picture'],
      [['-o', 'pipe.png'], 'not a regular file'],
      [['-o', 'link.png'], 'a link'],
      [['--overwrite'], 'a link'],
    ])
      expect(degrain(folder, 'a.png', ...args)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(`is ${cause}, so`),
      });
    expect([text(folder, 'README'), lstatSync(join(folder, 'pipe.png')).isFIFO()]).toEqual([
      'words',
      true,
    ]);
    expect(degrain(folder, 'a.png', '-o', 'old.png').status).toBe(0);
    expect(text(folder, 'old.png')).toContain('PNG');
  });

  test('a result is open to no one whom its input is closed to', () => {
    const folder = folderWith({
      'private.png': noisyPng,
      'open.png': noisyPng,
      'private-denoised.png': '',
    });
    chmodSync(join(folder, 'private.png'), 0o400);
    chmodSync(join(folder, 'open.png'), 0o777);
    spawnSync('sh', ['-c', 'umask 022; exec "$@"', 'sh', CLI, '.', '--overwrite'], { cwd: folder });
    const modeOf = (name) => statSync(join(folder, `${name}-denoised.png`)).mode & 0o777;
    expect([modeOf('private'), modeOf('open')]).toEqual([0o600, 0o644]);
  });

  test('odd entries of a folder get a plain message each, and the rest go on', () => {
    const long = `${'n'.repeat(249)}.png`;
    const folder = folderWith({ [long]: noisyPng, 'blocked.png': noisyPng, 'z.png': noisyPng });
    writeFileSync(
      Buffer.concat([Buffer.from(`${folder}/caf`), Buffer.of(0xe9), Buffer.from('.png')]),
      noisyPng,
    );
    mkdirSync(Buffer.concat([Buffer.from(`${folder}/d`), Buffer.of(0xe9)]));
    mkdirSync(join(folder, 'blocked-denoised.png'));
    symlinkSync('loop.png', join(folder, 'loop.png'));
    symlinkSync('.', join(folder, 'again'));
    execFileSync('mkfifo', [join(folder, 'pipe.png')]);
    const { status, stderr } = degrain(folder, '.', '--overwrite');
    expect(status).toBe(1);
    for (const message of [
      /blocked-denoised.png is a folder/,
      /caf.\.png: its name is not valid UTF-8/,
      /d.\/: its name is not valid UTF-8/,
      /loop.png: it is a link that leads round/,
      /n-denoised.png: its name is too long/,
      /\[6\/6\] .*z-denoised.png/,
    ])
      expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/E[A-Z]{4,}/);
  });

  const hasStrace = available(spawnSync('strace', ['-V']).status === 0);
  test.skipIf(!hasStrace).each(['native', 'wasm'])(
    'a run on %s opens no connection, and writes only its result',
    (backend) => {
      const [folder, home] = [folderWith({ 'a.png': noisyPng }), scratch()];
      const log = join(scratch(), 'calls');
      const traced = ['-f', '-o', log, '-e', 'trace=socket,connect,openat,mkdir,mkdirat,creat'];
      const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home };
      expect(
        spawnSync('strace', [...traced, CLI, 'a.png', '--backend', backend], { cwd: folder, env })
          .status,
      ).toBe(0);
      const calls = text(log).split('\n');
      expect(calls.filter((call) => /AF_INET/.test(call))).toEqual([]);
      const writes = calls.filter(
        (call) => /O_CREAT|O_WRONLY|O_RDWR|mkdir|creat\(/.test(call) && !/"\/dev\//.test(call),
      );
      expect(writes.filter((call) => !call.includes(folder))).toEqual([]);
      expect(writes.join()).toContain('a-denoised.png');
      expect([listed(folder), listed(home)]).toEqual([['a-denoised.png', 'a.png'], []]);
    },
  );
});
