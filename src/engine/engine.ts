import type { GenerateRequest } from '../generate/request.ts';
import type { GenerateResult, StreamEvent } from '../generate/result.ts';
import type { ModelInfo } from '../host/host.ts';

/** One loaded model. Requests run one at a time, in the order in which they were made. */
export interface Engine {
  readonly model: ModelInfo;
  /** Rejects with a `GrammarError`, an `EngineError`, or the reason of the request's `signal`. */
  generate(request: GenerateRequest): Promise<GenerateResult>;
  /** Starts when first read. Yields text, then one `done` event. Leaving the loop ends the request. */
  stream(request: GenerateRequest): AsyncIterableIterator<StreamEvent>;
  /** Rejects the open requests and frees the model. */
  dispose(): Promise<void>;
}
