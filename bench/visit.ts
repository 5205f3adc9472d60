/** A first visit over a slow line, and what it leaves stored. */
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { TYPES } from '../e2e/support/types.ts';
import { headersFor } from '../src/hosting/headers.ts';
import { download, launch } from './browser.ts';
import { photoFile } from './inputs.ts';
import { row, seconds } from './report.ts';

const BYTES_PER_MS = 10e6 / 8 / 1000;
const PACKET = 16_384;

export async function firstVisit(): Promise<void> {
  const names = (readdirSync('dist', { recursive: true }) as string[]).filter((name) =>
    statSync(join('dist', name)).isFile(),
  );
  const packed = new Map(names.map((name) => [name, gzipSync(readFileSync(join('dist', name)))]));
  const line = { freeAt: 0, sent: 0, slow: true };
  // All requests share one line. The browser's own throttling passes over workers.
  const server = createServer(async (request, response) => {
    const name = request.url!.slice(1) || 'index.html';
    if (!existsSync(join('dist', name))) return void response.writeHead(404).end();
    response.writeHead(200, {
      ...headersFor(name),
      'Content-Type': TYPES[extname(name)] ?? 'application/octet-stream',
      'Content-Encoding': 'gzip',
      'Cache-Control': 'max-age=600',
    });
    const body = packed.get(name)!;
    for (let at = 0; at < body.length; at += PACKET) {
      const part = body.subarray(at, at + PACKET);
      // A timer that fires a little late costs the line nothing.
      line.freeAt = Math.max(line.freeAt, performance.now() - 5) + part.length / BYTES_PER_MS;
      if (line.slow) await sleep(line.freeAt - performance.now());
      line.sent += part.length;
      response.write(part);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const [photo, browser] = [await photoFile(0.25), await launch()];
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const time = await seconds(async () => {
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await page.locator('input[type=file]').setInputFiles(photo);
    await download(page);
  });
  const note = `${(line.sent / 1e6).toFixed(1)} MB fetched; one run`;
  row('First visit at 10 Mbit/s, to a saved photo of 0.25 MP', time, ' s', { atMost: 8 }, note);

  line.slow = false;
  await page.getByText('Ready offline').waitFor();
  const stored = await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]!);
    const blobs = await Promise.all((await cache.matchAll()).map((response) => response.blob()));
    return blobs.reduce((sum, { size }) => sum + size, 0);
  });
  row('Stored for offline use', stored / 1e6, ' MB', { atMost: 40 });
  const largest = Math.max(...names.map((name) => statSync(join('dist', name)).size));
  row('Largest file', largest / 2 ** 20, ' MiB', { atMost: 25 });
  await browser.close();
  server.close();
}
