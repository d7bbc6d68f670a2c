import type { GenerateRequest } from '../request/request.ts';
import type { Completion, DecodeEvent, DoneEvent } from '../request/result.ts';
import type { ModelInfo, ModelText } from '../engine/host/host.ts';
import type { Diagnostic } from '../grammar/ir/diagnostic.ts';
import type { Fields } from './request/fields.ts';

export type ModelEvent =
  Exclude<DecodeEvent, DoneEvent> | (DoneEvent & { result: Completion & { warnings: Diagnostic[] } });

/** All that the routes need of an engine. */
export interface RoutedModel {
  info: ModelInfo;
  text: ModelText;
  stream(request: GenerateRequest): AsyncIterableIterator<ModelEvent>;
}

/** One request to a route. */
export interface Call {
  model: RoutedModel;
  /** The server's settings, for what the request leaves unsaid. */
  defaults: GenerateRequest;
  /** When the handler was made, which stands for the model's date. */
  startedAt: Date;
  path: string;
  body: Fields;
  signal: AbortSignal;
}

/** What is not a `Response` is sent as JSON. */
export type Route = (call: Call) => Promise<Response | object> | object;

/** By method and path, such as "POST /completion". */
export type Routes = Record<string, Route>;
