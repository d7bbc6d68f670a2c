import { RouteError } from './route-error.ts';
import type { Routes } from './route.ts';

const PATHS_BY_REASON = {
  'Bridle does not compute embeddings.': [
    '/v1/embeddings',
    '/embedding',
    '/embeddings',
    '/api/embed',
    '/api/embeddings',
  ],
  'Bridle does not rerank.': ['/rerank', '/reranking', '/v1/rerank', '/v1/reranking'],
  'Bridle does not fill in the middle of a text.': ['/infill'],
  'Bridle does not have this API. Use /v1/chat/completions.': ['/v1/responses', '/v1/messages'],
  'Bridle serves the one model that it has loaded.': ['/api/pull', '/api/push', '/api/create', '/api/copy'],
};

/** Routes that the three APIs have, and that a client should be told are missing on purpose. */
export const unsupportedRoutes: Routes = Object.fromEntries(
  Object.entries(PATHS_BY_REASON).flatMap(([reason, paths]) =>
    paths.map((path) => [`POST ${path}`, () => Promise.reject(new RouteError(501, reason))]),
  ),
);
