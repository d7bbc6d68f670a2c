import type { LoadOptions } from '../../hub/load-options.ts';
import type { LoadedModel } from '../../model/loaded-model.ts';
import { hasHardwareGpu, type Device } from '../../hub/device.ts';

/** The build's large files, by name. They are stored only for a model that needs them. */
const RUNTIME_FILES = {
  'onnx-wasm': /\/(ort\.wasm\.|ort-wasm-simd-threaded-)[^/]*$/,
  'onnx-webgpu': /\/(ort\.webgpu\.|ort-wasm-simd-threaded\.asyncify-)[^/]*$/,
  // Named in vite.offline.config.ts.
  'web-llm': /\/web-llm-[^/]*$/,
};

export type RuntimeBuild = keyof typeof RUNTIME_FILES;

/** Undefined for a file of the shell: the page, its parts and its workers. */
export function runtimeOf(url: string): RuntimeBuild | undefined {
  return (Object.keys(RUNTIME_FILES) as RuntimeBuild[]).find((name) => RUNTIME_FILES[name].test(url));
}

/** What a model may run on here. A checkpoint that does not fit the GPU falls back to WASM. */
export function runtimesFor(
  format: LoadedModel['runtime'],
  device: Device,
  wanted: LoadOptions['device'],
): RuntimeBuild[] {
  const usesGpu = wanted ? wanted === 'webgpu' : hasHardwareGpu(device);
  const needs: Record<typeof format, RuntimeBuild[]> = {
    onnx: usesGpu ? ['onnx-wasm', 'onnx-webgpu'] : ['onnx-wasm'],
    'web-llm': ['web-llm'],
  };
  return needs[format];
}
