import os from 'node:os';
import { messageOf } from '../../request/engine-error.ts';
import type { Device } from '../../hub/device.ts';
import type { ComputeDevice } from '../../hub/load-options.ts';
import type { GpuAccess } from './machine.ts';

/** An optional peer. Its name is in a variable, so that neither bundlers nor the compiler look for it. */
const DAWN_PACKAGE = 'webgpu';

/** Dawn crashes the process if this is collected while one of its devices lives. */
let dawn: GPU | undefined;

/** How much a model may take, which is less than the machine has in a container. */
export const memoryBytes: (device: Device) => number = () =>
  Math.min(os.totalmem(), process.constrainedMemory() || Infinity);

/** Dawn is native code, so it is loaded only when it is asked for. */
export async function accessGpu(wanted: ComputeDevice | undefined): Promise<GpuAccess> {
  if (wanted === undefined || wanted === 'wasm') return {};
  try {
    const { create, globals } = await import(/* @vite-ignore */ DAWN_PACKAGE);
    Object.assign(globalThis, globals);
    return { gpu: (dawn ??= create([])) };
  } catch (cause) {
    return {
      fault:
        (cause as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND'
          ? `Node reaches a GPU through an optional package: npm install ${DAWN_PACKAGE} (with -g if bridle is global).`
          : `The package ${DAWN_PACKAGE} could not be loaded (${messageOf(cause)}).`,
    };
  }
}
