export interface Gpu {
  /** An emulated adapter is slower than WASM, so nothing picks it by default. */
  software: boolean;
  shaderF16: boolean;
  /** The largest buffer that a shader can bind. */
  maxBindingBytes: number;
  /** Whether the adapter's limits reach those that web-llm insists on. */
  suitsWebLlm: boolean;
  name: string;
}

export interface Device {
  /** Absent where there is no WebGPU adapter. */
  gpu?: Gpu;
  /** A phone or a tablet, whose tab holds far less than its GPU's limits suggest. */
  phone?: boolean;
}

const MIB = 2 ** 20;
const PHONES = /android|iphone|ipad|mobile/i;
const SOFTWARE_ADAPTERS = /swiftshader|llvmpipe|lavapipe|basic render/i;

/** Finds what this device offers, without downloading anything. Never rejects. */
export async function probeDevice(): Promise<Device> {
  const adapter = await requestAdapter(globalThis.navigator?.gpu);
  return {
    ...(adapter && { gpu: describeGpu(adapter) }),
    ...(PHONES.test(globalThis.navigator?.userAgent ?? '') && { phone: true }),
  };
}

/** An adapter gives only one device, so each use asks for its own. */
export async function requestAdapter(gpu: GPU | undefined): Promise<GPUAdapter | undefined> {
  return (await gpu?.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null)) ?? undefined;
}

export function describeGpu({ info, limits, features }: GPUAdapter): Gpu {
  const name = [info?.vendor, info?.architecture, info?.description].filter(Boolean).join(' ');
  return {
    name,
    software: info?.isFallbackAdapter === true || SOFTWARE_ADAPTERS.test(name),
    shaderF16: features.has('shader-f16'),
    maxBindingBytes: Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize),
    suitsWebLlm:
      limits.maxBufferSize >= 256 * MIB &&
      limits.maxStorageBufferBindingSize >= 128 * MIB &&
      limits.maxComputeWorkgroupStorageSize >= 32 * 1024 &&
      limits.maxStorageBuffersPerShaderStage >= 10,
  };
}

/** The largest tensor that web-llm can bind: it asks for 1 GiB, and failing that for the least that any GPU has. */
export function webLlmBindingBytes({ maxBindingBytes }: Gpu): number {
  return (maxBindingBytes >= 1024 * MIB ? 1024 : 128) * MIB;
}

export function hasHardwareGpu({ gpu }: Device): boolean {
  return gpu !== undefined && !gpu.software;
}
