import { once } from 'node:events';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Engine } from '../../engine/engine.ts';
import { invalidRequest } from '../../request/wording.ts';
import { createFetchHandler, type HandlerOptions } from '../../http/index.ts';
import { createApiServer } from './api-server.ts';

export interface ServeOptions extends HandlerOptions {
  /** Default 127.0.0.1. */
  host?: string;
  /** Default 8080; 0 takes any free port. */
  port?: number;
  apiKey?: string;
  /** Origins whose pages may call the server, beside those on loopback. '*' allows all. */
  origins?: readonly string[];
  /** Default 4 MiB. */
  maxBodyBytes?: number;
  /** How many requests may wait behind the one that runs. Default 16. */
  maxQueue?: number;
}

export interface RunningServer {
  /** Such as `http://127.0.0.1:8080`. */
  url: string;
  /** Ends the open requests. The engine stays loaded. */
  close(): Promise<void>;
}

/** Serves the engine's routes over HTTP. Rejects with Node's own error, such as EADDRINUSE, if it cannot listen. */
export async function serve(engine: Engine, options: ServeOptions = {}): Promise<RunningServer> {
  const {
    host = '127.0.0.1',
    port = 8080,
    origins = [],
    maxBodyBytes = 4 * 2 ** 20,
    maxQueue = 16,
  } = options;
  const { apiKey, defaults, aliases } = options;
  // An unset shell variable would otherwise open the server to everyone.
  if (host === '') throw invalidRequest('The host is empty.');
  if (apiKey === '') throw invalidRequest('The API key is empty.');

  const handle = createFetchHandler(engine, { defaults, maxBodyBytes, aliases });
  const server = createApiServer(handle, { host, apiKey, origins, maxBodyBytes, maxQueue });
  await once(server.listen(port, host), 'listening');
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
