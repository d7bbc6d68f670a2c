import type * as Ort from 'onnxruntime-web';

/** Tells the runtime where a bundler has put its wasm file. */
export function withWasm(runtime: typeof Ort, wasm: URL): typeof Ort {
  runtime.env.wasm.wasmPaths = { wasm: wasm.href };
  // Its threads are workers, which it cannot start from another origin.
  if (wasm.origin !== location.origin) runtime.env.wasm.numThreads = 1;
  return runtime;
}
