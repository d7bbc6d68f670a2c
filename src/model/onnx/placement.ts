import { nativeMemoryBytes } from '#onnx-runtime';
import { EngineError } from '../../errors/engine-error.ts';
import { hasHardwareGpu, type Device } from '../../hub/device.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import type { ComputeDevice, LoadOptions } from '../../hub/load-options.ts';
import { countWeights, type Architecture } from './architecture.ts';
import { BLOCK_SIZE } from './matrices.ts';

export interface Placement {
  device: ComputeDevice;
  /** Matrices in 8-bit blocks, not float32. WASM has no fast kernel for those. */
  quantised: boolean;
}

/** WebAssembly addresses 4 GB, which must also hold the cache and a second copy of the largest matrix. */
const MAX_WEIGHT_BYTES = 2.5e9;
/** WebGPU does not tell how much memory there is, so float32 is only for models that any GPU holds. */
const MAX_GPU_FLOAT_BYTES = 1.5e9;
const QUANTISED_BYTES_PER_WEIGHT = 1 + 4 / BLOCK_SIZE;
/** While it loads, the native runtime holds its own float32 copy beside the graph's. */
const NATIVE_BYTES_PER_WEIGHT = 8;

/** Decides where and how a checkpoint runs, or refuses it, from its configuration alone. */
export function choosePlacement(
  model: Architecture,
  device: Device,
  wanted: LoadOptions['device'],
): Placement {
  const { layers, embedding } = countWeights(model);
  const weights = layers + embedding;
  const largestMatrix = Math.max(embedding, model.hiddenSize * model.feedForwardSize);
  const { gpu } = device;

  if (wanted === 'native') return nativePlacement(weights);
  if (wanted === 'webgpu' && !gpu) {
    throw new EngineError(
      'device_unsupported',
      "WebGPU is not available here. Leave out the device option, or set it to 'wasm'.",
    );
  }
  if (gpu && (wanted ? wanted === 'webgpu' : hasHardwareGpu(device))) {
    if (4 * weights <= MAX_GPU_FLOAT_BYTES && 4 * largestMatrix <= gpu.maxBindingBytes) {
      return { device: 'webgpu', quantised: false };
    }
    if (QUANTISED_BYTES_PER_WEIGHT * weights <= MAX_WEIGHT_BYTES && largestMatrix <= gpu.maxBindingBytes) {
      return { device: 'webgpu', quantised: true };
    }
  }
  if (wanted !== 'webgpu' && 4 * weights <= MAX_WEIGHT_BYTES) return { device: 'wasm', quantised: false };

  throw new EngineError(
    'device_unsupported',
    `This checkpoint is too large for this device: it has ${Math.round(weights / 1e6)} million weights, ` +
      `and they must fit in ${formatBytes(MAX_WEIGHT_BYTES)} at 4 bytes each on WASM, or at about 1 on a GPU ` +
      'whose buffers hold the largest matrix. Choose a smaller model.',
  );
}

function nativePlacement(weights: number): Placement {
  const needed = NATIVE_BYTES_PER_WEIGHT * weights;
  const memory = nativeMemoryBytes();
  if (memory !== undefined && needed <= memory) return { device: 'native', quantised: false };
  throw new EngineError(
    'device_unsupported',
    memory === undefined
      ? "The device 'native' exists only in Node. Leave out the device option."
      : `This checkpoint takes at least ${formatBytes(needed)} of memory to load, and this machine has ` +
          `${formatBytes(memory)}. Choose a smaller model.`,
  );
}
