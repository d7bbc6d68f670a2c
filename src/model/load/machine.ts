import type { Device } from '../../hub/device.ts';
import type { ComputeDevice } from '../../hub/load-options.ts';

/** WebGPU, or a sentence on why it cannot be had. Nothing where no GPU is to be tried. */
export type GpuAccess = { gpu?: GPU; fault?: string };

/** Only Chromium tells its memory. A phone ends a tab that takes about a third of it, with no warning. */
const TABS = { desktop: { assumedGiB: 8, share: 0.75 }, phone: { assumedGiB: 4, share: 0.3 } };

/** How much a model may take. */
export function memoryBytes({ phone }: Device): number {
  const { assumedGiB, share } = TABS[phone ? 'phone' : 'desktop'];
  const { deviceMemory = assumedGiB } = navigator as { deviceMemory?: number };
  return share * deviceMemory * 2 ** 30;
}

export async function accessGpu(wanted: ComputeDevice | undefined): Promise<GpuAccess> {
  return wanted === 'wasm' ? {} : { gpu: navigator.gpu };
}
