import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { ISOLATION } from '../../src/hosting/headers.ts';
import { DIST } from './app.ts';
import { TYPES } from './types.ts';

const hash = (content: Buffer | string) => createHash('sha256').update(content).digest('base64');

/** A static host that can be stopped, can cut downloads short, and can publish a new build. */
export async function startHost({ base = '/', isolated = false } = {}) {
  const replaced = new Map<string, string>();
  const preludes: { name: RegExp; script: unknown; loads: number }[] = [];
  const read = (name: string) => Buffer.from(replaced.get(name) ?? readFileSync(join(DIST, name)));
  const host = {
    url: '',
    requests: [] as string[],
    refused: undefined as RegExp | undefined,
    cut: undefined as RegExp | undefined,
    /** Runs `script` first in each script whose name matches. Playwright can't reach nested workers. */
    before(name: RegExp, script: (nth: number) => void) {
      preludes.push({ name, script, loads: 0 });
    },
    stop: () => server.close().closeAllConnections(),
    /** Changes a file and its hash in the service worker, as a new build would. */
    publish(name: string, edit: (text: string) => string) {
      const before = read(name);
      replaced.set(name, edit(String(before)));
      replaced.set(
        'service-worker.js',
        String(read('service-worker.js')).replace(hash(before), hash(read(name))),
      );
    },
  };
  const server = createServer((request, response) => {
    const name = request.url!.slice(base.length).split('?')[0] || 'index.html';
    if (!request.url!.startsWith(base) || !existsSync(join(DIST, name)) || host.refused?.test(name))
      return void response.writeHead(404).end();
    host.requests.push(name);
    const prelude = preludes
      .filter((one) => one.name.test(name))
      .map((one) => `(${one.script})(${++one.loads});`);
    const body = Buffer.concat([Buffer.from(prelude.join('')), read(name)]);
    response.writeHead(200, {
      ...(isolated && ISOLATION),
      'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream',
      'Cache-Control': 'no-store',
    });
    // No length is sent, so the browser takes the half for the whole.
    response.end(host.cut?.test(name) ? body.subarray(0, body.length / 2) : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  host.url = `http://127.0.0.1:${(server.address() as any).port}${base}`;
  return host;
}
