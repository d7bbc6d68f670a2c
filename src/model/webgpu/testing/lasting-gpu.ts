/**
 * A GPU whose devices outlast their runners, and compile each shader once. Half of the shaders that the cases
 * need are ones that an earlier case has used, and compiling is most of the software adapter's work.
 */
export function lastingGpu(gpu: GPU): GPU {
  const devices = new Map<string, Promise<GPUDevice>>();
  async function requestAdapter(options?: GPURequestAdapterOptions) {
    const adapter = await gpu.requestAdapter(options);
    const requestDevice = adapter.requestDevice.bind(adapter);
    adapter.requestDevice = (wanted) =>
      once(devices, JSON.stringify(wanted), () => requestDevice(wanted).then(keepShaders));
    return adapter;
  }
  return { requestAdapter } as GPU;
}

function keepShaders(device: GPUDevice) {
  const { createShaderModule, createComputePipelineAsync } = GPUDevice.prototype;
  const modules = new Map<string, GPUShaderModule>();
  const pipelines = new Map<GPUShaderModule, Promise<GPUComputePipeline>>();
  const buffers: GPUBuffer[] = [];
  return Object.assign(device, {
    createShaderModule: (given) => once(modules, given.code, () => createShaderModule.call(device, given)),
    // A shader's code declares its bindings, so the layout adds nothing to the key.
    createComputePipelineAsync: (given) =>
      once(pipelines, given.compute.module, () => createComputePipelineAsync.call(device, given)),
    createBuffer(given) {
      // Looked up late, since some tests replace it.
      buffers.push(GPUDevice.prototype.createBuffer.call(device, given));
      return buffers.at(-1);
    },
    destroy: () => buffers.splice(0).forEach((buffer) => buffer.destroy()),
  });
}

function once<Key, Value>(made: Map<Key, Value>, key: Key, make: () => Value) {
  if (!made.has(key)) made.set(key, make());
  return made.get(key);
}
