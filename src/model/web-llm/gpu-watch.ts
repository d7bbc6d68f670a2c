import { abortable } from '../../async/abortable.ts';
import { EngineError, type EngineErrorCode } from '../../request/engine-error.ts';
import type { Runner } from '../runner.ts';
import { OWN_RUNTIME_ADVICE } from './load-failure.ts';

/**
 * Runs `open`, and gives a signal that aborts when a GPU device made meanwhile is lost or runs out of memory.
 * web-llm shows nobody its device, and neither names the cause nor is sure to fail after it, so
 * `requestDevice` is wrapped for the length of the call. The model's worker holds nothing else that uses it.
 */
export async function watchGpu<T>(open: () => Promise<T>): Promise<{ opened: T; lost: AbortSignal }> {
  const loss = new AbortController();
  const adapters = globalThis.GPUAdapter?.prototype;
  if (!adapters) return { opened: await open(), lost: loss.signal };

  // A model that does not even load is too much for the device.
  let code: EngineErrorCode = 'device_unsupported';
  const lose = (detail: string): void => {
    loss.abort(
      new EngineError(code, `The GPU was lost (${detail.replace(/[.\s]+$/, '')}). ${OWN_RUNTIME_ADVICE}`),
    );
  };

  const { requestDevice } = adapters;
  adapters.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    void device.lost.then(({ message, reason }) => lose(message || reason));
    device.addEventListener('uncapturederror', ({ error }) => {
      // Work on a buffer that could not be had is dropped, and what is read back is then stale.
      if (error instanceof GPUOutOfMemoryError) lose('out of memory');
    });
    return device;
  };
  try {
    return { opened: await abortable(open(), loss.signal), lost: loss.signal };
  } finally {
    adapters.requestDevice = requestDevice;
    code = 'inference_failed';
  }
}

/** Once `lost` aborts, a pass rejects with its reason, whether or not web-llm ever answers. */
export function untilLost(runner: Runner, lost: AbortSignal): Runner {
  return {
    ...runner,
    async run(pass) {
      lost.throwIfAborted();
      return abortable(runner.run(pass), lost).finally(() => lost.throwIfAborted());
    },
  };
}
