import os from 'node:os';
import { EngineError, messageOf } from '../../errors/engine-error.ts';
import type { ComputeDevice } from '../../hub/load-options.ts';
import type { OnnxRuntime } from './runtime.ts';

/** An optional peer. Its name is in a variable, so that neither bundlers nor the compiler look for it. */
const NATIVE_PACKAGE = 'onnxruntime-node';

/** Only the main entry of onnxruntime-web can find its wasm file on disk. */
export function importRuntime(device: ComputeDevice): Promise<OnnxRuntime> {
  return device === 'native' ? importNative() : import('onnxruntime-web');
}

/** The memory that the native runtime may use, which is less than the machine's in a container. */
export function nativeMemoryBytes(): number {
  return Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
}

async function importNative(): Promise<OnnxRuntime> {
  // The native library has telemetry, and a local model should report to nobody.
  process.env.ORT_DISABLE_TELEMETRY ??= '1';
  try {
    return (await import(/* @vite-ignore */ NATIVE_PACKAGE)).default;
  } catch (cause) {
    const isMissing = (cause as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND';
    throw new EngineError(
      'device_unsupported',
      `The native runtime ${isMissing ? 'is not installed' : `could not be loaded (${messageOf(cause)})`}. ` +
        `Install it beside bridle: ONNXRUNTIME_NODE_INSTALL=skip npm install ${NATIVE_PACKAGE} ` +
        '(with -g if bridle is global; the variable skips a CUDA download that is not used).',
      { cause },
    );
  }
}
