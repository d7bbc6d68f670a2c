import type { OnnxRuntime } from './runtime.ts';

/** Only the package's main entry can find its wasm file on disk. */
export function importRuntime(): Promise<OnnxRuntime> {
  return import('onnxruntime-web');
}
