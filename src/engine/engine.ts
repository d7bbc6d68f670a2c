import type { GenerateRequest } from '../request/request.ts';
import type { ModelInfo } from './host/host.ts';
import type { GenerateResult, StreamEvent } from './results.ts';

/** One loaded model. Requests run one at a time, in the order in which they were made. */
export interface Engine {
  /** It changes if the model moves from a failed GPU to the CPU. */
  readonly model: ModelInfo;
  /** Rejects with a `GrammarError`, an `EngineError`, or the reason of the request's `signal`. */
  generate<Value = unknown, Input = Value>(
    request: GenerateRequest<Value, Input>,
  ): Promise<GenerateResult<Value>>;
  /** Starts when first read. Yields text, then one `done` event. Leaving the loop ends the request. */
  stream<Value = unknown, Input = Value>(
    request: GenerateRequest<Value, Input>,
  ): AsyncIterableIterator<StreamEvent<Value, Input>>;
  /** Answers the routes of OpenAI, llama.cpp and Ollama with no server. Give it to a client as its `fetch`. */
  readonly fetch: typeof fetch;
  /** Rejects the open requests and frees the model. */
  dispose(): Promise<void>;
}
