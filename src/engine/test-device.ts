import { abortable } from '../async/abortable.ts';
import type { DeviceTestResult } from '../model/device-test/run-device-test.ts';
import { startWorker } from './worker/start-worker.ts';
import { linkWorker } from './worker/worker-link.ts';

/** Checks and times this browser's CPU and GPU, in a worker of its own. It needs no model. */
export async function testDevice({ signal }: { signal?: AbortSignal } = {}): Promise<DeviceTestResult> {
  const { api, greeting, call, end } = linkWorker(startWorker());
  const testing = greeting.then(() => call<DeviceTestResult>(api.testDevice()));
  return abortable(testing, signal).finally(() => void end(signal?.reason));
}
