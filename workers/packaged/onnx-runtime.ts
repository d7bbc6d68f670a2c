// Stands in for `#onnx-runtime` in the package's worker. The runtime starts its threads from its own URL,
// so it has to stay a file of its own.
import type { OnnxRuntime } from '../../src/model/onnx/runtime.ts';
import { withWasm } from '../../src/model/onnx/with-wasm.ts';
import type { ComputeDevice } from '../../src/hub/load-options.ts';
import { importFile } from './import-file.ts';

export { nativeMemoryBytes } from '../../src/model/onnx/runtime.ts';

export async function importRuntime(device: ComputeDevice): Promise<OnnxRuntime> {
  // Bundlers find a file only when it is named in exactly this form.
  const [script, wasm] =
    device === 'webgpu'
      ? [
          new URL('./onnx-webgpu.js', import.meta.url),
          new URL('onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm', import.meta.url),
        ]
      : [
          new URL('./onnx-wasm.js', import.meta.url),
          new URL('onnxruntime-web/ort-wasm-simd-threaded.wasm', import.meta.url),
        ];
  return withWasm(await importFile<OnnxRuntime>(script), wasm);
}
