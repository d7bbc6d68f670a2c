import type { Backend } from '../generate/backend.ts';
import type { RuntimeName } from './runtime-names.ts';

/** 'native' is the CPU through onnxruntime-node, an optional peer, in Node only. */
export type ComputeDevice = 'webgpu' | 'wasm' | 'native';

export interface LoadProgress {
  phase: 'download' | 'prepare' | 'check';
  /** Of the whole model's download; both 0 in the other phases. */
  loadedBytes: number;
  totalBytes: number;
}

export interface LoadOptions {
  /** A catalogue id, a Hugging Face id, a URL or (in Node) a folder. Default: the device's. */
  model?: string;
  /** Base URL that serves `REPO/resolve/REVISION/FILE`. Default: huggingface.co. */
  hub?: string;
  contextSize?: number;
  /** Where a plain checkpoint runs. Default: WebGPU on a hardware adapter, otherwise WASM. */
  device?: ComputeDevice;
  onProgress?: (progress: LoadProgress) => void;
  signal?: AbortSignal;
}

/** What turns text into a model's tokens and back. */
export interface TokenizerFiles {
  tokenizerJson: object;
  /** `tokenizer_config.json`, with the templates and special tokens of the files beside it folded in. */
  tokenizerConfig: Record<string, unknown>;
  /** End-of-generation ids from the model's own configuration files. */
  endTokens: number[];
}

export interface LoadedModel extends TokenizerFiles {
  id: string;
  runtime: RuntimeName;
  device: ComputeDevice;
  backend: Backend;
  /** The most tokens that one `forward` call was shown to handle rightly. */
  batchSize: number;
}
