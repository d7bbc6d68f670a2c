import { EngineError, messageOf } from '../../request/engine-error.ts';
import { requestAdapter } from '../../hub/device.ts';
import { formatBytes } from '../../hub/format-bytes.ts';

/** `GPUBufferUsage`, which is no global in Node. */
export const USAGE = { mapRead: 1, copyFrom: 4, copyTo: 8, uniform: 64, storage: 128 };
/** What every WebGPU device can bind. */
export const DEFAULT_BINDING_BYTES = 128 * 2 ** 20;

const COMPUTE_STAGE = 4;
const OPTIONAL_FEATURES: GPUFeatureName[] = ['shader-f16', 'subgroups'];
const ERROR_FILTERS: GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];

/** A device on which no error passes unseen. WebGPU itself skips a faulty command, and leaves old numbers. */
export class GpuDevice {
  readonly device: GPUDevice;
  #fault: string | undefined;

  private constructor(device: GPUDevice) {
    this.device = device;
    void device.lost.then(({ message }) => (this.#fault ??= `The GPU was lost: ${messageOf({ message })}.`));
  }

  /** Keeps to the default limits, unless one buffer has to be larger. */
  static async open(gpu: GPU, largestBytes: number, withFeatures: boolean): Promise<GpuDevice> {
    const adapter = await requestAdapter(gpu);
    if (!adapter) throw new EngineError('device_unsupported', 'WebGPU is not available here.');
    const room = Math.min(adapter.limits.maxBufferSize, adapter.limits.maxStorageBufferBindingSize);
    if (largestBytes > room) {
      throw new EngineError(
        'device_unsupported',
        `With a context of this size, one buffer takes ${formatBytes(largestBytes)}, and the GPU allows ${formatBytes(room)}.`,
      );
    }
    const bytes = Math.max(largestBytes, DEFAULT_BINDING_BYTES);
    const device = await adapter
      .requestDevice({
        requiredFeatures: OPTIONAL_FEATURES.filter((name) => withFeatures && adapter.features.has(name)),
        requiredLimits: { maxBufferSize: bytes, maxStorageBufferBindingSize: bytes },
      })
      .catch((cause: unknown) => {
        throw new EngineError('device_unsupported', `The GPU could not be started: ${messageOf(cause)}.`);
      });
    return new GpuDevice(device);
  }

  /** Rejects if the commands that `work` gives before its first `await` fail, or if any have failed before. */
  async watch<Result>(
    code: 'device_unsupported' | 'inference_failed',
    work: () => Promise<Result>,
  ): Promise<Result> {
    if (this.#fault) throw new EngineError(code, this.#fault);
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter);
    const working = (async () => work())();
    const popped = ERROR_FILTERS.map(() => this.device.popErrorScope().catch((error: unknown) => error));
    const [[outcome], [memoryError, ...errors]] = await Promise.all([
      Promise.allSettled([working]),
      Promise.all(popped),
    ]);
    if (memoryError) this.#fault ??= `The GPU has too little memory: ${firstLine(memoryError)}.`;
    const error = errors.find(Boolean) ?? (outcome.status === 'rejected' && outcome.reason);
    if (outcome.status === 'fulfilled' && !error && !this.#fault) return outcome.value;
    this.#fault ??= `The GPU failed: ${firstLine(error)}.`;
    throw new EngineError(code, this.#fault);
  }

  createBuffer(bytes: number, usage = USAGE.storage | USAGE.copyFrom | USAGE.copyTo): GPUBuffer {
    return this.device.createBuffer({ size: Math.max(16, Math.ceil(bytes / 16) * 16), usage });
  }

  compile(code: string, bindingTypes: GPUBufferBindingType[]): Promise<GPUComputePipeline> {
    const { device } = this;
    const entries = bindingTypes.map((type, binding) => ({
      binding,
      visibility: COMPUTE_STAGE,
      buffer: { type },
    }));
    return device.createComputePipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] }),
      compute: { module: device.createShaderModule({ code }), entryPoint: 'main' },
    });
  }

  bind(pipeline: GPUComputePipeline, resources: GPUBufferBinding[]): GPUBindGroup {
    return this.device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
  }

  /** Frees every buffer too. */
  destroy(): void {
    this.#fault ??= 'The model was unloaded from the GPU.';
    this.device.destroy();
  }
}

function firstLine(error: unknown): string {
  return messageOf(error).split('\n')[0].replace(/\.$/, '');
}
