import type { ParsedRequest } from '../generate/request.ts';
import type { GenerateResult, StreamEvent } from '../generate/result.ts';

export interface ModelInfo {
  id: string;
  runtime: 'web-llm' | 'onnx';
  device: 'webgpu' | 'wasm';
  /** The most tokens that a prompt and its output can have together. */
  contextSize: number;
}

export type StreamListener = (event: StreamEvent) => void;

/** One loaded model, in this thread or behind a worker. */
export interface Host {
  readonly model: ModelInfo;
  /** Waits its turn, then runs. `onEvent` has had every event by the time this resolves. */
  generate(request: ParsedRequest, signal: AbortSignal, onEvent: StreamListener): Promise<GenerateResult>;
  /** Frees the model. Abort the open requests first. */
  dispose(): Promise<void>;
}
