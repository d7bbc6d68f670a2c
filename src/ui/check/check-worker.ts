import { wrap } from 'comlink';
import type { Checks } from './checks.ts';

export interface CheckWorker {
  call(name: keyof Checks, args: unknown[]): Promise<unknown>;
  terminate(): void;
}

export function startCheckWorker(): CheckWorker {
  const worker = new Worker(new URL('../../../workers/check.ts', import.meta.url), { type: 'module' });
  const remote = wrap<Record<keyof Checks, (...args: unknown[]) => unknown>>(worker);
  // Comlink would wait for ever on a worker that failed to load or crashed.
  const failed = new Promise<never>((_, reject) => {
    worker.onerror = (event) => reject(new Error(event.message || 'its script could not be loaded'));
  });
  return {
    call: (name, args) => Promise.race([failed, remote[name](...args)]),
    terminate: () => worker.terminate(),
  };
}
