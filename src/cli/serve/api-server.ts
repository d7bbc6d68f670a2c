import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { errorResponse, RouteError } from '../../http/route-error.ts';
import { checkApiKey, checkHost, checkOrigin, type AccessRules } from './access.ts';
import { Uploads } from './uploads.ts';

export interface ServerRules extends AccessRules {
  maxBodyBytes: number;
  maxQueue: number;
}

/** Supervisors ask these without a key. */
const PUBLIC_PATHS = ['/health', '/v1/health'];

/** Puts a fetch handler on HTTP, behind the checks that a handler in a page does not need. */
export function createApiServer(handle: typeof fetch, rules: ServerRules): Server {
  const uploads = new Uploads(rules.maxBodyBytes, rules.maxBodyBytes * (rules.maxQueue + 1));
  let openPosts = 0;

  function joinQueue(response: ServerResponse): void {
    // One runs, and the rest wait.
    if (openPosts > rules.maxQueue) {
      response.setHeader('Retry-After', '1');
      throw new RouteError(
        503,
        `The server is busy, and its queue of ${rules.maxQueue} is full.`,
        'queue_full',
      );
    }
    openPosts++;
    response.once('close', () => openPosts--);
  }

  async function answer(request: IncomingMessage, response: ServerResponse, path: string): Promise<Response> {
    const { method, headers } = request;
    checkHost(headers.host, rules);
    if (headers.origin !== undefined) {
      checkOrigin(headers.origin, rules);
      response.setHeader('Access-Control-Allow-Origin', headers.origin);
    }
    if (!path.startsWith('/')) throw new RouteError(400, 'The request must name a path.');
    if (method === 'OPTIONS') return preflight(request);
    if (!PUBLIC_PATHS.includes(path)) checkApiKey(headers, rules);

    const clientLeft = new AbortController();
    response.once('close', () => clientLeft.abort());
    const body = method === 'POST' ? await uploads.read(request) : undefined;
    // A response that has closed would never give its place back.
    clientLeft.signal.throwIfAborted();
    if (body) joinQueue(response);
    return handle(`http://localhost${path}`, { method, body, signal: clientLeft.signal });
  }

  return createServer((request, response) => {
    const [path] = (request.url ?? '/').split('?');
    response.setHeader('X-Content-Type-Options', 'nosniff').setHeader('Vary', 'Origin');
    answer(request, response, path)
      .catch((error: unknown) => errorResponse(path, error))
      .then((reply) => sendReply(reply, response))
      // The client has left, so there is nobody to tell.
      .catch(() => response.destroy());
  });
}

async function sendReply(reply: Response, response: ServerResponse): Promise<void> {
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  if (reply.body) await pipeline(reply.body, response);
  else response.end();
}

function preflight({ headers }: IncomingMessage): Response {
  return new Response(null, {
    status: 204,
    headers: {
      'Access-Control-Allow-Methods': 'GET, HEAD, POST',
      'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '',
    },
  });
}
