import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { download } from '../src/state/download.ts';
import { readCheckpoint } from '../src/checkpoints/pth.ts';
import { openPicture } from '../src/node/files.ts';
import { findModel } from '../src/denoise/catalogue.ts';
import { Denoiser } from '../src/denoise/denoise.ts';
import { DegrainError } from '../src/errors.ts';
import { utf8 } from '../src/image/bytes.ts';
import { toFloat } from '../src/image/raster.ts';
import { checkpoint, expectedOutputs, hasPytorch, referenceTile } from './support/checkpoints.ts';
import { withCheckpoint } from './support/denoising.ts';
import { CLI, hasShared, shared } from './support/paths.ts';
import { encode, largestDifference, onDisk, scene } from './support/pictures.ts';

describe.skipIf(!hasPytorch)('checkpoints written by PyTorch', () => {
  const cases = ['vdn', 'deamnet-grey', 'deamnet-colour'].flatMap((name) =>
    ['legacy', 'zip'].map((format) => [name, format]),
  );
  test.each(cases)(
    "%s in the %s format gives the authors' outputs on WASM",
    async (name, format) => {
      const services = await withCheckpoint(checkpoint(`${name}.${format}.pth`), 'wasm');
      const model = findModel(services.models, services.added);
      for (const [role, expected] of Object.entries(expectedOutputs(name))) {
        const output = await services.runner.run({
          model,
          role: role as 'denoise',
          tile: referenceTile(model.channels),
          precise: true,
        });
        expect(largestDifference(output, expected)).toBeLessThan(2e-5);
      }
    },
  );

  test('a grey network takes colour channel by channel, here and on the command line', async () => {
    const path = checkpoint('deamnet-grey.zip.pth');
    const services = await withCheckpoint(path);
    const run = (raster) =>
      new Denoiser(services.runner, services.models, raster).denoise({ model: services.added });
    const colour = scene(35, 21, { sigma: 10, bits: 32 });
    const result = await run(colour);
    expect(toFloat(result, undefined, 1, 1)).toEqual(await run(toFloat(colour, undefined, 1, 1)));
    const input = onDisk(await encode(colour, { format: 'tiff' }), 'a.tif');
    spawnSync(process.execPath, [CLI, input, '--checkpoint', path, '-o', `${input}.tif`]);
    expect(
      largestDifference((await openPicture(`${input}.tif`)).raster.data, result.data),
    ).toBeLessThan(1e-6);
  });

  test.each(['legacy', 'zip'])('every float type is read from the %s format', (format) => {
    const [tensors] = readCheckpoint(readFileSync(checkpoint(`small.${format}.pth`)));
    expect([...tensors.values()].map((tensor) => [...tensor.values()])).toEqual(
      Array.from({ length: 4 }, () => [0.5, -2, 3, 0, 2 ** -15, 1024]),
    );
  });

  test('objects and near misses are refused by name', async () => {
    await expect(withCheckpoint(checkpoint('object.pth'))).rejects.toThrow(
      /object.pth: .*asks for argparse.Namespace/,
    );
    await expect(withCheckpoint(checkpoint('extra.pth'))).rejects.toThrow(
      /resembles DeamNet.*extra.weight/,
    );
  });

  test.each(['legacy', 'zip'])(
    'a cut or mutated %s file is refused, or read within its bounds',
    (format) => {
      const bytes = readFileSync(checkpoint(`small.${format}.pth`));
      for (let length = 20; length < bytes.length - 22; length += 7) {
        expect(() => readCheckpoint(bytes.subarray(0, length))).toThrow(
          /truncated or damaged|asks for/,
        );
      }
      const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), {
        minLength: 1,
        maxLength: 4,
      });
      fc.assert(
        fc.property(edits, (changes) => {
          const mutant = Uint8Array.from(bytes);
          for (const [at, value] of changes) mutant[at] = value;
          try {
            for (const tensors of readCheckpoint(mutant))
              for (const tensor of tensors.values()) tensor.values();
          } catch (error) {
            expect(error).toBeInstanceOf(DegrainError);
          }
        }),
        { numRuns: 4000 },
      );
    },
  );
});

test.skipIf(!hasShared).each(['legacy-format.pth', 'zip-format.pth'])(
  '%s reads as PyTorch reads it, and is another network',
  async (name) => {
    const path = shared(`data/checkpoints/${name}`);
    const expected = JSON.parse(readFileSync(shared('data/checkpoints/expected.json'), 'utf8'))[
      name
    ];
    const [tensors] = readCheckpoint(readFileSync(path));
    expect(tensors.size).toBe(expected.tensors);
    expect([...tensors.values()].reduce((sum, tensor) => sum + tensor.values().length, 0)).toBe(
      expected.values,
    );
    for (const sample of expected.samples) {
      const tensor = tensors.get(sample.name.replace('module.', ''))!;
      expect([tensor.shape, tensor.values()[0]]).toEqual([sample.shape, sample.first]);
      expect(tensor.values().reduce((a, b) => a + b)).toBeCloseTo(sample.sum, 4);
    }
    await expect(withCheckpoint(path)).rejects.toThrow(/another network, not DeamNet or VDN/);
  },
);

test.each([
  ['', /empty/],
  ['\n<!DOCTYPE html>', /web page/],
  ['version https://git-lfs.github.com/spec/v1', /Git LFS/],
  ['hello', /not a PyTorch checkpoint/],
])('%j is refused with its cause', (text, cause) => {
  expect(() => readCheckpoint(utf8(text))).toThrow(cause);
});

describe('downloading', async () => {
  const server = createServer((request, response) => {
    if (request.url === '/cut')
      response.writeHead(200, { 'Content-Length': 99 }).write('hel', () => response.destroy());
    else
      response
        .writeHead(request.url === '/missing' ? 404 : 200)
        .end(request.url === '/good' ? 'hello\n' : 'other');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => void server.close());
  // What `git hash-object` gives for "hello\n".
  const blob = 'ce013625030ba8dba906f756967f9e9ca394464a';
  const get = (path: string, onProgress: (bytes: number) => unknown = () => {}) =>
    download(
      { url: `http://127.0.0.1:${(server.address() as any).port}/${path}`, blob },
      onProgress,
    );

  test('returns the pinned file, with progress', async () => {
    const received: number[] = [];
    expect(await get('good', (bytes) => received.push(bytes))).toEqual(utf8('hello\n'));
    expect(received.at(-1)).toBe(6);
  });
  test.each([
    ['missing', /HTTP 404/],
    ['cut', /connection was cut/],
    ['other', /hash is wrong/],
  ])('refuses /%s', async (path, cause) => {
    await expect(get(path)).rejects.toThrow(cause);
  });
});
