import type * as Ort from 'onnxruntime-web';
import type { ComputeDevice } from '../../hub/load-options.ts';
import { withWasm } from './with-wasm.ts';

export type OnnxRuntime = typeof Ort;

/** Each build brings its own large wasm file, so only the one in use is fetched. */
export async function importRuntime(device: ComputeDevice): Promise<OnnxRuntime> {
  const [loading, wasm] =
    device === 'webgpu'
      ? [
          import('onnxruntime-web/webgpu'),
          new URL('onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm', import.meta.url),
        ]
      : [
          import('onnxruntime-web/wasm'),
          new URL('onnxruntime-web/ort-wasm-simd-threaded.wasm', import.meta.url),
        ];
  return withWasm(await loading, wasm);
}

/** A browser has no native runtime. */
export function nativeMemoryBytes(): number | undefined {
  return undefined;
}
