import { wrap } from 'comlink';
import { fromAnyOrigin, WORKER_BLOCKED_ADVICE } from '../../engine/worker/any-origin.ts';
import { abortable } from '../../async/abortable.ts';
import type { Checks } from './checks.ts';

export interface CheckWorker {
  call(name: keyof Checks, args: unknown[]): Promise<unknown>;
  terminate(): void;
}

export function startCheckWorker(): CheckWorker {
  const worker = fromAnyOrigin(
    () => new Worker(new URL('../../../workers/check.ts', import.meta.url), { type: 'module' }),
  );
  const remote = wrap<Record<keyof Checks, (...args: unknown[]) => unknown>>(worker);
  // Comlink would wait for ever on a worker that failed to load or crashed.
  // A race against one lasting promise would keep every reply in memory.
  const failure = new AbortController();
  worker.onerror = (event) =>
    failure.abort(new Error(event.message || `its script could not be loaded. ${WORKER_BLOCKED_ADVICE}`));
  return {
    call: (name, args) => abortable(remote[name](...args), failure.signal),
    terminate: () => worker.terminate(),
  };
}
