import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { setting } from './settings.ts';

/** Answers `/healthz` and `/readyz` on a port of their own, which no ingress exposes. */
export async function serveProbes(isReady: () => boolean): Promise<Server> {
  const server = createServer((request, response) => {
    if (request.url === '/healthz') response.statusCode = 200;
    else if (request.url === '/readyz') response.statusCode = isReady() ? 200 : 503;
    else response.statusCode = 404;
    response.end();
  });
  await once(server.listen(setting('ZHIYUAN_PROBE_PORT'), setting('ZHIYUAN_HOST')), 'listening');
  return server.unref();
}
