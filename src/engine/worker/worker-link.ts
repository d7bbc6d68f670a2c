import { wrap, type Endpoint, type Remote } from 'comlink';
import { abortable, withinSeconds } from '../../async/abortable.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import { unwrap, type Outcome } from './outcome.ts';
import { watchLifeLock } from './life-lock.ts';
import type { WorkerApi } from './worker-api.ts';
import { WORKER_BLOCKED_ADVICE } from './any-origin.ts';

/** Long enough to fetch the worker's script over a slow connection. */
export const HANDSHAKE_TIMEOUT_MS = 60_000;

/** A worker that is busy, or gone already, does not answer. */
export const FAREWELL_SECONDS = 2;

export type WorkerHandle = Endpoint & Pick<Worker, 'terminate'>;

export interface WorkerLink {
  api: Remote<WorkerApi>;
  /** Aborts when the worker ends. */
  lifetime: AbortSignal;
  /** Resolves once the worker's script has run. */
  greeting: Promise<void>;
  /** Comlink waits for ever on a dead worker, so this races a reply against the worker's end. */
  call<T>(reply: Promise<Outcome<T>>): Promise<T>;
  /** Ends the worker. Open and later calls reject with `reason` at once. */
  end(reason: unknown): Promise<void>;
}

const CRASH_ADVICE = 'Try again; if it recurs, memory may be short: choose a smaller model or context.';

/** Takes charge of a worker that exposes a `WorkerApi`, and notices every way in which it can end. */
export function linkWorker(worker: WorkerHandle): WorkerLink {
  const api = wrap<WorkerApi>(worker);
  const ending = new AbortController();
  const lifetime = ending.signal;
  let hasGreeted = false;
  let termination: Promise<void> | undefined;

  async function terminate(): Promise<void> {
    if (hasGreeted) await withinSeconds(FAREWELL_SECONDS, api.endThreads(), Error).catch(() => undefined);
    worker.terminate();
  }
  const end = (reason: unknown): Promise<void> => {
    ending.abort(reason);
    return (termination ??= terminate());
  };
  const fail = (message: string): void => void end(new EngineError('worker_failed', message));
  worker.addEventListener('error', (event) => fail(describeWorkerError(event)));

  async function greet(): Promise<void> {
    const silence = `The worker did not answer within ${HANDSHAKE_TIMEOUT_MS / 1000} seconds of starting.`;
    const timer = setTimeout(
      () => fail(`${silence} Check the connection, and try again.`),
      HANDSHAKE_TIMEOUT_MS,
    );
    const lock = await abortable(api.greet(), lifetime).finally(() => clearTimeout(timer));
    hasGreeted = true;
    if (lock) watchLifeLock(lock, lifetime, () => fail(`The worker was ended. ${CRASH_ADVICE}`));
  }
  return {
    api,
    lifetime,
    greeting: greet(),
    call: async (reply) => unwrap(await abortable(reply, lifetime)),
    end,
  };
}

function describeWorkerError(event: Event): string {
  // A script that could not be fetched gives a bare event with no message.
  return 'message' in event && event.message
    ? `The worker failed (${messageOf(event)}). ${CRASH_ADVICE}`
    : `The worker's script could not be loaded. ${WORKER_BLOCKED_ADVICE}.`;
}
