import type { Engine } from '../engine/engine.ts';
import type { GenerateRequest } from '../request/request.ts';
import type { ResponseStore } from './responses/store.ts';
import type { Fields } from './request/fields.ts';

/** One request to a route. */
export interface RouteRequest {
  engine: Engine;
  /** The server's settings, for what the request leaves unsaid. */
  defaults: GenerateRequest;
  /** What the model is called: its aliases, or else its id. Replies give the first. */
  modelNames: readonly string[];
  /** What `/v1/responses` has been asked to remember. */
  responses: ResponseStore;
  /** When the handler was made, which stands for the model's date. */
  startedAt: Date;
  path: string;
  body: Fields;
  signal: AbortSignal;
}

/** What is not a `Response` is sent as JSON. */
export type Route = (call: RouteRequest) => Promise<Response | object> | object;

/** By method and path, such as "POST /completion". */
export type Routes = Record<string, Route>;
