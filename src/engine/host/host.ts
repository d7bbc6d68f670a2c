import type { ParsedRequest } from '../../request/request.ts';
import type { Completion, DecodeEvent } from '../../request/result.ts';
import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';

export interface ModelInfo {
  id: string;
  runtime: 'bridle' | 'web-llm';
  device: 'webgpu' | 'wasm' | 'native';
  /** Why the model is on the CPU, though a GPU was tried first. */
  fallbackReason?: string;
  /** The most tokens that a prompt and its output can have together. */
  contextSize: number;
}

export interface HostResult extends Completion {
  warnings: Diagnostic[];
  /** Whether the request had a schema, and the text is a whole sentence of its grammar. */
  hasValue: boolean;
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
}

export interface TokenizeOptions {
  /** Starts with the BOS token, if the tokenizer does so by itself. Default false. */
  addSpecial?: boolean;
  /** Reads a control token's spelling as that token. Default true. */
  parseSpecial?: boolean;
}

export interface Detokenized {
  text: string;
  /** The bytes of each token. */
  pieces: number[][];
}

/** What a host answers without running the model, and so without waiting in its queue. */
export interface ModelText {
  properties(): Promise<ModelProperties>;
  tokenize(text: string, options?: TokenizeOptions): Promise<number[]>;
  /** Control tokens are spelled out. Refuses an id that the model lacks. */
  detokenize(tokens: readonly number[]): Promise<Detokenized>;
  /** The prompt that `generate` would give the model for this request, as text. */
  applyTemplate(request: ParsedRequest): Promise<string>;
}

export type StreamListener = (event: DecodeEvent) => void;

/** One loaded model, in this thread or behind a worker. */
export interface Host extends ModelText {
  /** It changes if the model moves from a failed GPU to the CPU. */
  readonly model: ModelInfo;
  /** Waits its turn, then runs. `onEvent` has had every event by the time this resolves. */
  generate(request: ParsedRequest, signal: AbortSignal, onEvent: StreamListener): Promise<HostResult>;
  /** Frees the model. Abort the open requests first. */
  dispose(): Promise<void>;
}
