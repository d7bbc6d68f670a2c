import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { untilLost, watchGpu } from './gpu-watch.ts';

class Device extends EventTarget {
  lose;
  lost = new Promise((resolve) => (this.lose = () => resolve({ reason: 'unknown', message: 'Reset.' })));
  report = (error) => this.dispatchEvent(Object.assign(new Event('uncapturederror'), { error }));
}
class Adapter {
  async requestDevice() {
    return new Device();
  }
}
class OutOfMemory extends Error {}

beforeEach(() => void vi.stubGlobal('GPUAdapter', Adapter).stubGlobal('GPUOutOfMemoryError', OutOfMemory));
afterEach(() => void vi.unstubAllGlobals());

test('a loss while loading ends a load that never would, and the adapter is left as it was', async () => {
  const { requestDevice } = Adapter.prototype;
  const open = async () => {
    (await new Adapter().requestDevice()).lose();
    await new Promise(() => {});
  };
  await expect(watchGpu(open)).rejects.toMatchObject({
    code: 'device_unsupported',
    message: expect.stringMatching(/lost \(Reset\)\. .*own kernels/),
  });
  expect(Adapter.prototype.requestDevice).toBe(requestDevice);
});

test('running out of memory later counts as a loss, and another error does not', async () => {
  const { opened: device, lost } = await watchGpu(() => new Adapter().requestDevice());
  device.report(new Error('Invalid'));
  expect(lost.aborted).toBe(false);
  device.report(new OutOfMemory());
  expect(lost.reason).toMatchObject({ code: 'inference_failed', message: expect.stringContaining('memory') });
});

test('a lost GPU ends a pass that never answers, and keeps later ones from web-llm', async () => {
  const loss = new AbortController();
  const run = vi.fn(() => new Promise(() => loss.abort('lost')));
  const runner = untilLost({ run }, loss.signal);
  await expect(runner.run({})).rejects.toBe('lost');
  await expect(runner.run({})).rejects.toBe('lost');
  expect(run).toHaveBeenCalledOnce();
});
