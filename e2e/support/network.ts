import { once } from 'node:events';
import { createServer, get, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

const BYTES_BEFORE_STALL = 20e6;

/** Stands between the browser and the site, to see what is fetched and to make downloads go wrong. */
export class Network {
  readonly requested: string[] = [];
  /** Paths that match are answered with HTTP 503. */
  unavailable: RegExp | undefined;
  /** Paths that match stop part-way, with the connection left open. */
  stalled: RegExp | undefined;
  /** Paths that match get no answer at all. */
  unanswered: RegExp | undefined;
  /** Served as they are, by path. */
  readonly files = new Map<string, Uint8Array | string>();
  readonly #site: string;
  readonly #server = createServer((request, response) => this.#answer(request, response));

  constructor(site: string) {
    this.#site = site;
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/`;
  }

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
  }

  /** Has `code` run before the script at `path`. */
  async prefix(path: string, code: string) {
    this.files.set(path, code + (await (await fetch(new URL(path, this.#site))).text()));
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #answer({ url: path = '/', headers }: IncomingMessage, response: ServerResponse) {
    this.requested.push(path);
    if (this.unanswered?.test(path)) return;
    if (this.unavailable?.test(path)) return void response.writeHead(503).end();
    if (this.files.has(path)) {
      if (path.endsWith('.js')) response.setHeader('Content-Type', 'text/javascript');
      // An isolated page takes no worker without it.
      response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
      return void response.end(this.files.get(path));
    }

    const stalls = this.stalled?.test(path);
    const upstream = get(this.#site, { path, headers }, (body) => {
      response.writeHead(body.statusCode ?? 502, body.headers);
      if (!stalls) return void pipeline(body, response, () => {});
      let sent = 0;
      body.on('data', (chunk) => {
        response.write(chunk);
        if ((sent += chunk.length) >= BYTES_BEFORE_STALL) body.pause();
      });
    });
    upstream.on('error', () => response.destroy());
    response.on('close', () => upstream.destroy());
  }
}
