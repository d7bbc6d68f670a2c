import type * as Ort from 'onnxruntime-web';

export type OnnxRuntime = typeof Ort;

/** Each build brings its own large wasm file, so only the one in use is fetched. */
export function importRuntime(device: 'webgpu' | 'wasm'): Promise<OnnxRuntime> {
  return device === 'webgpu' ? import('onnxruntime-web/webgpu') : import('onnxruntime-web/wasm');
}
