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
