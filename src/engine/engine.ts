import type { ChooseRequest, ChooseResult } from '../request/choose.ts';
import type { TokenizeOptions } from '../request/parse/parse-tokenize.ts';
import type { GenerateRequest } from '../request/request.ts';
import type { GenerateResult, StreamEvent } from './results.ts';

export interface ModelInfo {
  id: string;
  runtime: 'bridle' | 'web-llm';
  device: 'webgpu' | 'wasm' | 'native';
  /** Why the model is on the CPU, though a GPU was tried first. */
  fallbackReason?: string;
  /** The most tokens that a prompt and its output can have together. */
  contextSize: number;
}

export interface ModelProperties {
  /** The Jinja source in use: the model's own, or ChatML if it has none. */
  chatTemplate: string;
  /** The variant for tools, if the model has one. */
  toolTemplate: string | undefined;
  bosToken: string;
  eosToken: string;
  vocabularySize: number;
  /** The call format that requests use unless they name another. */
  toolFormat: string;
  /** Whether the template has a reasoning block. */
  canReason: boolean;
  /** What the model's files hold. Absent under web-llm. */
  weights?: { architecture: string; count: number; bytes: number; quantisation: string };
}

export interface Detokenized {
  text: string;
  /** The bytes of each token. */
  pieces: number[][];
}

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
  /** Gives the probability of each whole label as the answer. It waits its turn, and rejects as `generate` does. */
  choose<Label extends string>(request: ChooseRequest<Label>): Promise<ChooseResult<Label>>;
  /** The prompt that `generate` would give the model for this request. This and the next three never wait their turn. */
  applyTemplate(request: GenerateRequest): Promise<string>;
  tokenize(text: string, options?: TokenizeOptions): Promise<number[]>;
  /** Control tokens are spelled out. Refuses an id that the model lacks. */
  detokenize(tokens: readonly number[]): Promise<Detokenized>;
  properties(): Promise<ModelProperties>;
  /** Answers the routes of OpenAI, Anthropic, llama.cpp and Ollama with no server. Give it to a client as its `fetch`. */
  readonly fetch: typeof fetch;
  /** Rejects the open requests and frees the model. */
  dispose(): Promise<void>;
}
