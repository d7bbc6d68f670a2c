import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import sirv from 'sirv';
import { messageOf } from '../request/engine-error.ts';
import { serveHub } from './hub.ts';
import { sendText } from './send-text.ts';

const HUB = '/hub';
/** Any other name is a site that has pointed its DNS at this machine. Tunnels may change the port. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
/** What an exported tag loads from another site. It is published code, and holds nothing of the user's. */
const EMBEDDED = /^\/(element\.js$|(element|assets)\/[\w.-]+$)/;

/** Serves the built page from `appFolder`, and the hub that it gets its models from. */
export function createAppServer(appFolder: string): Server {
  // `dev` looks at the disk on each request, so a rebuild needs no restart.
  const serveAsset = sirv(appFolder, { dev: true, etag: true, extensions: [] });

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!LOOPBACK_HOST.test(request.headers.host ?? '')) {
      return sendText(response, 403, 'Open this server as 127.0.0.1 or localhost.');
    }
    const [path] = (request.url ?? '/').split('?');
    const isHub = path.startsWith(`${HUB}/`);
    const methods = isHub ? ['GET'] : ['GET', 'HEAD'];
    if (!methods.includes(request.method ?? '')) {
      return sendText(response.setHeader('Allow', methods.join(', ')), 405, `Use ${methods.join(' or ')}.`);
    }
    if (isHub) {
      // Otherwise any site that the user visits could fill the disk with models.
      if (/^(cross|same)-site$/.test(request.headers['sec-fetch-site'] ?? '')) {
        return sendText(response, 403, 'The hub serves its own page only.');
      }
      return serveHub(path.slice(HUB.length), response);
    }
    if (path === '/' || path === '/index.html') return servePage(appFolder, response);
    if (EMBEDDED.test(path)) response.setHeader('Access-Control-Allow-Origin', '*');
    serveAsset(request, response, () => sendText(response, 404, 'There is no such file.'));
  }

  return createServer((request, response) => {
    // An isolated page may share memory, which lets the CPU kernels use threads.
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    response.setHeader('X-Content-Type-Options', 'nosniff');
    route(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendText(response, 500, messageOf(error));
    });
  });
}

async function servePage(appFolder: string, response: ServerResponse): Promise<void> {
  const page = await readFile(join(appFolder, 'index.html'), 'utf8');
  response
    .writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-cache' })
    .end(page.replace('</head>', `<meta name="bridle-hub" content="${HUB}"></head>`));
}
