import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expose } from 'comlink';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startCheckWorker } from './check-worker.ts';

test('a running worker holds none of its past replies', async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  onTestFinished(() => void vi.unstubAllGlobals());
  expose({ check: () => ({ diagnostics: [] }) }, port2);
  vi.stubGlobal('location', new URL(import.meta.url));
  vi.stubGlobal('Worker', function () {
    return port1;
  });
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');

  const worker = startCheckWorker();
  const reply = new WeakRef(await worker.call('check', []));
  expect(await worker.call('check', [])).toEqual({ diagnostics: [] });
  collect();
  expect(reply.deref()).toBeUndefined();
});
