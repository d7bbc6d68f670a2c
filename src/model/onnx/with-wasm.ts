import type * as Ort from 'onnxruntime-web';
import { RUNTIME_DEADLINE_SECONDS } from '../load/runtime-download.ts';

/** Tells the runtime where a bundler has put its wasm file. */
export function withWasm(runtime: typeof Ort, wasm: URL): typeof Ort {
  runtime.env.wasm.wasmPaths = { wasm: wasm.href };
  runtime.env.wasm.initTimeout = RUNTIME_DEADLINE_SECONDS * 1000;
  // Its threads are workers, which it cannot start from another origin.
  if (wasm.origin !== location.origin) runtime.env.wasm.numThreads = 1;
  return runtime;
}
