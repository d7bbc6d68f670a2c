import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, get, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, relative } from 'node:path';
import { SITE_FOLDER } from './site.ts';

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

type Files = Map<string, Buffer>;

export const builtSite = () => filesIn(SITE_FOLDER);

export function filesIn(folder: string): Files {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path).replaceAll('\\', '/'), readFileSync(path)]));
}

/** The site as a later release would have it: every asset under a new hash, and a new title. */
export function nextBuild(site: Files): Files {
  const names = [...site.keys()].flatMap((path) => /^assets\/(.+)/.exec(path)?.[1] ?? []);
  const anyName = new RegExp(names.map((name) => name.replaceAll('.', '\\.')).join('|'), 'g');
  const renew = (text: string) =>
    text
      .replace(anyName, (name) => name.replace(/\.\w+$/, 'NEXT$&'))
      .replace('<title>Bridle', '<title>Next')
      .replace(/(?<="revision":")/g, 'next');
  return new Map(
    [...site].map(([path, bytes]) => [
      renew(path),
      /\.(js|html)$/.test(path) ? Buffer.from(renew(bytes.toString())) : bytes,
    ]),
  );
}

/** A plain static host: by default it sets no header but the content's type and length. */
export class StaticHost {
  readonly requested: string[] = [];
  /** Paths that match are answered with a web page, as by a sign-in portal. */
  hijacked: RegExp | undefined;
  /** A site whose hub is passed on at /hub/. */
  hub: string | undefined;
  /** Sent with every file. */
  readonly headers = new Map<string, string>();
  readonly #folders = new Map<string, Files>();
  readonly #server = createServer(({ url = '/' }, response) => this.#answer(url.split('?')[0], response));
  #port = 0;

  /** Replaces what the folder held, and gives its URL. */
  put(folder: string, files: Files) {
    this.#folders.set(folder, files);
    return `http://127.0.0.1:${this.#port}${folder}`;
  }

  /** Takes the same port each time. */
  async start() {
    await once(this.#server.listen(this.#port, '127.0.0.1'), 'listening');
    this.#port = (this.#server.address() as AddressInfo).port;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #answer(path: string, response: ServerResponse) {
    this.requested.push(path);
    if (this.hijacked?.test(path)) return void response.setHeader('Content-Type', 'text/html').end('Sign in');
    if (this.hub && path.startsWith('/hub/')) {
      const passed = get(this.hub, { path }, (body) =>
        body.pipe(response.writeHead(body.statusCode ?? 502, body.headers)),
      );
      return void passed.on('error', () => response.destroy());
    }
    response.setHeaders(this.headers);
    const name = path.replace(/\/$/, '/index.html');
    for (const [folder, files] of this.#folders) {
      const file = name.startsWith(folder) && files.get(name.slice(folder.length));
      if (!file) continue;
      return void response.setHeader('Content-Type', TYPES[extname(name)] ?? 'text/plain').end(file);
    }
    response.writeHead(404).end();
  }
}
