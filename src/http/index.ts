import type { Engine } from '../engine/engine.ts';
import { writeExactJson } from '../grammar/frontends/documents/exact-json.ts';
import type { GenerateRequest } from '../request/request.ts';
import { anthropicRoutes } from './anthropic/index.ts';
import { llamaCppRoutes } from './llama-cpp/index.ts';
import { ollamaRoutes } from './ollama/index.ts';
import { openAiRoutes } from './openai/index.ts';
import { DEFAULT_MAX_BODY_BYTES, readJsonBody } from './request/body.ts';
import { Fields } from './request/fields.ts';
import { rerankRoutes } from './rerank.ts';
import { responsesRoutes } from './responses/index.ts';
import { ResponseStore } from './responses/store.ts';
import { errorResponse, RouteError, toRouteError } from './route-error.ts';
import type { RouteRequest, Routes } from './route.ts';
import { unsupportedRoutes } from './unsupported-routes.ts';

const routes: Routes = {
  'GET /': () => new Response('Bridle is running'),
  ...openAiRoutes,
  ...responsesRoutes,
  ...anthropicRoutes,
  ...llamaCppRoutes,
  ...ollamaRoutes,
  ...rerankRoutes,
  ...unsupportedRoutes,
};

export interface HandlerOptions {
  /** For what a request leaves unsaid, such as the settings of a LocalAI model file. */
  defaults?: GenerateRequest;
  maxBodyBytes?: number;
  /** Names to list the model under, in place of its id. */
  aliases?: readonly string[];
}

/** A `fetch` that answers the routes of OpenAI, Anthropic, llama.cpp and Ollama itself, whatever the URL's host. */
export function createFetchHandler(
  engine: Engine,
  { defaults = {}, maxBodyBytes = DEFAULT_MAX_BODY_BYTES, aliases = [] }: HandlerOptions = {},
): typeof fetch {
  const modelNames = aliases.length > 0 ? aliases : [engine.model.id];
  const server = { engine, defaults, modelNames, responses: new ResponseStore(), startedAt: new Date() };
  return async (input, init) => {
    const request = new Request(typeof input === 'string' ? new URL(input, 'http://localhost') : input, init);
    // In Node, the copy's signal stops following the caller's once the copy is collected.
    const signal = init?.signal ?? (input instanceof Request ? input : request).signal;
    signal.throwIfAborted();
    const path = new URL(request.url).pathname.replace(/(?<=.)\/$/, '');
    const response = await answer(request, { ...server, path, signal }, maxBodyBytes);
    if (!response.ok) signal.throwIfAborted();
    return request.method === 'HEAD' ? new Response(null, response) : response;
  };
}

async function answer(
  request: Request,
  call: Omit<RouteRequest, 'body'>,
  maxBodyBytes: number,
): Promise<Response> {
  const { path } = call;
  // A model's id has slashes of its own.
  const pattern = path.replace(/^(\/v1\/models\/|\/v1\/responses\/(?=resp_)).+/, '$1*');
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const route = routes[`${method} ${pattern}`];
  if (!route) return noSuchRoute(path, pattern);

  let body: Fields | undefined;
  try {
    body = new Fields(method === 'POST' ? await readJsonBody(request, maxBodyBytes) : {});
    const reply = await route({ ...call, body });
    if (reply instanceof Response) return reply;
    const headers = { 'Content-Type': 'application/json' };
    const notes = body.report();
    const noted = Array.isArray(reply)
      ? reply.map((item) => ({ ...item, ...notes }))
      : { ...reply, ...notes };
    return new Response(writeExactJson(noted), { headers });
  } catch (error) {
    return errorResponse(path, toRouteError(error, body?.names));
  }
}

function noSuchRoute(path: string, pattern: string): Response {
  const method = ['GET', 'POST'].find((name) => `${name} ${pattern}` in routes);
  return method
    ? errorResponse(path, new RouteError(405, `Use ${method} for ${path}.`), { Allow: method })
    : errorResponse(path, new RouteError(404, `There is no route ${path}.`));
}
