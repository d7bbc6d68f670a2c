import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { ISOLATION } from '../../src/ui/offline/isolation-headers.ts';

/** Serves each folder under its name, and an empty page at the root, for as long as the process lives. */
export async function serveFolders(folders: Record<string, string>): Promise<string> {
  const handlers = new Map(Object.entries(folders).map(([name, path]) => [name, sirv(path, { dev: true })]));
  const server = createServer((request, response) => {
    const [, name, ...rest] = (request.url ?? '').split('/');
    request.url = `/${rest.join('/')}`;
    // Threads need these.
    response.setHeaders(new Headers(ISOLATION));
    const handler = handlers.get(name);
    if (handler) handler(request, response);
    else
      response.setHeader('Content-Type', 'text/html').end('<!doctype html><title>Bridle benchmark</title>');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
