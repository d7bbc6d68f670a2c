import { EngineError, messageOf } from '../../request/engine-error.ts';
import { fromAnyOrigin, WORKER_BLOCKED_ADVICE } from './any-origin.ts';

export function startWorker(): Worker {
  try {
    // Bundlers find a worker only when it is started in exactly this form.
    return fromAnyOrigin(
      () => new Worker(new URL('../../../workers/inference.ts', import.meta.url), { type: 'module' }),
    );
  } catch (cause) {
    throw new EngineError(
      'worker_failed',
      `The worker could not be started (${messageOf(cause)}). ${WORKER_BLOCKED_ADVICE}.`,
      { cause },
    );
  }
}
