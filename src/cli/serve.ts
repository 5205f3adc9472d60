import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import sirv from 'sirv';
import { DegrainError } from '../errors.ts';
import { headersFor } from '../hosting/headers.ts';

/** Serves the files that are in `folder` at the start, and nothing else, on the loopback address. */
export async function serve(folder: string, port: number): Promise<Server> {
  const files = sirv(folder, { etag: true });
  const server = createServer((request, response) => {
    response.setHeaders(
      new Headers({ ...headersFor(request.url ?? ''), 'Cache-Control': 'no-cache' }),
    );
    files(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(
    (error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'is in use' : 'is closed to this user';
      throw new DegrainError('settings', `Port ${port} ${cause}. Choose another with --port.`);
    },
  );
  return server;
}
