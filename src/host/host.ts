import type { ParsedRequest } from '../generate/request.ts';
import type { Completion, DecodeEvent } from '../generate/result.ts';
import type { Diagnostic } from '../ir/diagnostic.ts';

export interface ModelInfo {
  id: string;
  runtime: 'web-llm' | 'onnx';
  device: 'webgpu' | 'wasm';
  /** The most tokens that a prompt and its output can have together. */
  contextSize: number;
}

export interface HostResult extends Completion {
  warnings: Diagnostic[];
  /** Whether the request had a schema, and the text is a whole sentence of its grammar. */
  hasValue: boolean;
}

export type StreamListener = (event: DecodeEvent) => void;

/** One loaded model, in this thread or behind a worker. */
export interface Host {
  readonly model: ModelInfo;
  /** Waits its turn, then runs. `onEvent` has had every event by the time this resolves. */
  generate(request: ParsedRequest, signal: AbortSignal, onEvent: StreamListener): Promise<HostResult>;
  /** Frees the model. Abort the open requests first. */
  dispose(): Promise<void>;
}
