/** On WASM in Chromium: every core on one tile, as the app does it, against a tile for each core. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { availableParallelism } from 'node:os';
import sirv from 'sirv';
import { DEFAULT_MODEL } from '../src/denoise/catalogue.ts';
import { ISOLATION } from '../src/hosting/headers.ts';
import { launch } from './browser.ts';
import { interleaved, row, seconds } from './report.ts';

const SIDE = 1024;
/** A worker that is sent how many tiles to run. Its name is its number of threads. */
const WORKER = `
  import { env, InferenceSession, Tensor } from '/ort.wasm.mjs';
  env.wasm.numThreads = Number(name);
  const ready = InferenceSession.create('/${DEFAULT_MODEL}.denoise.onnx', {
    externalData: [{ path: '${DEFAULT_MODEL}.weights', data: '/${DEFAULT_MODEL}.weights' }],
  });
  const input = new Tensor(new Float32Array(3 * ${SIDE} ** 2).map(Math.random), [1, 3, ${SIDE}, ${SIDE}]);
  onmessage = async ({ data: tiles }) => {
    while (tiles--) await (await ready).run({ input });
    postMessage('done');
  };
`;

export async function threads(): Promise<void> {
  const [runtime, models] = [sirv('node_modules/onnxruntime-web/dist'), sirv('public/models')];
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(ISOLATION)));
    if (request.url === '/') response.setHeader('Content-Type', 'text/html').end();
    else if (request.url === '/w.js')
      response.setHeader('Content-Type', 'text/javascript').end(WORKER);
    else runtime(request, response, () => models(request, response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);

  const cores = availableParallelism();
  /** Starts a worker for each count of threads, and gives a task that times two tiles a core. */
  const team = async (counts: number[]): Promise<() => Promise<number>> => {
    const workers = await page.evaluateHandle(
      (all) => all.map((count) => new Worker('w.js', { type: 'module', name: String(count) })),
      counts,
    );
    const run = (tiles: number): Promise<unknown> =>
      workers.evaluate(
        (all, each) =>
          Promise.all(
            all.map(
              (worker) =>
                new Promise((resolve, reject) => {
                  worker.addEventListener('message', resolve);
                  worker.addEventListener('error', reject);
                  worker.postMessage(each, []);
                }),
            ),
          ),
        tiles,
      );
    await run(1);
    return () => seconds(() => run((2 * cores) / counts.length));
  };
  const { shared, apart } = await interleaved({
    shared: await team([cores]),
    apart: await team(Array<number>(cores).fill(1)),
  });
  const note = `${cores} cores; ${apart.toFixed(1)} s against ${shared.toFixed(1)} s`;
  row(
    'Tiles in parallel against threads in one session, WASM',
    shared / apart,
    '×',
    undefined,
    note,
  );
  await browser.close();
  server.close();
}
