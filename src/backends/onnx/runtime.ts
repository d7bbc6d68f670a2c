import type * as Ort from 'onnxruntime-web';
import type { ComputeDevice } from '../../models/loaded-model.ts';

export type OnnxRuntime = typeof Ort;

/** Each build brings its own large wasm file, so only the one in use is fetched. */
export function importRuntime(device: ComputeDevice): Promise<OnnxRuntime> {
  return device === 'webgpu' ? import('onnxruntime-web/webgpu') : import('onnxruntime-web/wasm');
}

/** A browser has no native runtime. */
export function nativeMemoryBytes(): number | undefined {
  return undefined;
}
