import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serveHub } from '../../src/cli/hub.ts';

export async function listen(answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Serves the disk cache's models to pages of other origins, as Hugging Face does. */
export const startHub = () =>
  listen((request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*');
    void serveHub(request.url ?? '/', response);
  });
