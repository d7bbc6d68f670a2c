/** 'wasm' is the CPU. 'native' is the fastest that the machine has, which in Node may be a GPU through Dawn. */
export type ComputeDevice = 'webgpu' | 'wasm' | 'native';

/** Each thread takes about 10 MB, so a mistaken count could use up the machine. */
export const MAX_THREADS = 256;

export interface LoadProgress {
  phase: 'download' | 'prepare' | 'check';
  /** Of the whole model's download; both 0 in the other phases. */
  loadedBytes: number;
  totalBytes: number;
}

export interface LoadOptions {
  /** A catalogue id, a Hugging Face id, a URL or (in Node) a path or a name in Ollama's store. Default: the device's. */
  model?: string;
  /** Base URL that serves `REPO/resolve/REVISION/FILE`. Default: huggingface.co. */
  hub?: string;
  contextSize?: number;
  /** Default: a browser's hardware GPU while it works, and otherwise the CPU. A named device is never left. */
  device?: ComputeDevice;
  /** Keeps a safetensors checkpoint's matrices as they are. Default: they are rounded to 8-bit blocks. */
  weights?: 'exact';
  /** How many threads run a model on the CPU. Default: chosen from the number of cores. */
  threads?: number;
  onProgress?: (progress: LoadProgress) => void;
  signal?: AbortSignal;
}
