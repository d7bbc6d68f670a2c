import { wrap } from 'comlink';
import type { Diagnostic } from '../../grammar/index.ts';
import type { Constraint } from '../constraint.ts';
import type { checks } from './checks.ts';

export interface CheckWorker {
  ready(): Promise<void>;
  check(constraint: Constraint): Promise<Diagnostic[]>;
  terminate(): void;
}

export function startCheckWorker(): CheckWorker {
  const worker = new Worker(new URL('../../../workers/check.ts', import.meta.url), { type: 'module' });
  const remote = wrap<typeof checks>(worker);
  // Comlink would wait for ever on a worker that failed to load or crashed.
  const failed = new Promise<never>((_, reject) => {
    worker.onerror = (event) => reject(new Error(event.message || 'its script could not be loaded'));
  });
  return {
    ready: () => Promise.race([failed, remote.ready()]),
    check: (constraint) => Promise.race([failed, remote.check(constraint)]),
    terminate: () => worker.terminate(),
  };
}
