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
  'Bridle does not fill in the middle of a text.': ['/infill'],
  'Bridle serves the one model that it has loaded.': ['/api/push', '/api/create', '/api/copy'],
};

/** Routes that these APIs have, and that a client should be told are missing on purpose. */
export const unsupportedRoutes: Routes = Object.fromEntries(
  Object.entries(PATHS_BY_REASON).flatMap(([reason, paths]) =>
    paths.map((path) => [`POST ${path}`, () => Promise.reject(new RouteError(501, reason))]),
  ),
);
