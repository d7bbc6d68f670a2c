import { proxy, wrap, type Endpoint } from 'comlink';
import { EngineError, messageOf } from '../errors/engine-error.ts';
import { unwrap, type Outcome } from '../errors/outcome.ts';
import type { Host, HostResult, ModelInfo, ModelText } from '../host/host.ts';
import { watchLifeLock } from '../host/life-lock.ts';
import type { WorkerApi } from '../host/worker-api.ts';
import type { LoadOptions, LoadProgress } from '../hub/load-options.ts';
import { abortable } from '../errors/abortable.ts';
import { WORKER_BLOCKED_ADVICE } from './any-origin.ts';

/** Long enough to fetch the worker's script over a slow connection. */
export const HANDSHAKE_TIMEOUT_MS = 60_000;

type WorkerHandle = Endpoint & Pick<Worker, 'terminate'>;

export interface WorkerHost extends Host {
  hasEnded(): boolean;
  /** Ends the worker. Open and later calls reject with `reason`. */
  end(reason: unknown): void;
}

const CRASH_ADVICE = 'Try again; if it recurs, memory may be short: choose a smaller model or context.';

/** Loads a model in a worker that exposes a `WorkerApi`. The host owns the worker from then on. */
export async function openWorkerHost(worker: WorkerHandle, options: LoadOptions): Promise<WorkerHost> {
  const { signal: loadSignal, onProgress, ...plainOptions } = options;
  const api = wrap<WorkerApi>(worker);

  // Comlink waits for ever on a dead worker, so every call is raced against the worker's end.
  const lifetime = new AbortController();
  const call = async <T>(reply: Promise<Outcome<T>>): Promise<T> =>
    unwrap(await abortable(reply, lifetime.signal));
  const end = (reason: unknown): void => {
    lifetime.abort(reason);
    worker.terminate();
  };
  const fail = (message: string): void => end(new EngineError('worker_failed', message));
  worker.addEventListener('error', (event) => fail(describeWorkerError(event)));

  const handshakeTimer = setTimeout(
    () =>
      fail(
        `The worker did not answer within ${HANDSHAKE_TIMEOUT_MS / 1000} seconds of starting. Check the connection, and try again.`,
      ),
    HANDSHAKE_TIMEOUT_MS,
  );
  // In a microtask, what the caller's listener throws is reported to the page, not sent to the worker.
  const report = (progress: LoadProgress): void => {
    if (!lifetime.signal.aborted) queueMicrotask(() => onProgress?.(progress));
  };
  const load = async (): Promise<ModelInfo> => {
    const lock = await abortable(api.greet(), lifetime.signal).finally(() => clearTimeout(handshakeTimer));
    if (lock) watchLifeLock(lock, lifetime.signal, () => fail(`The worker was ended. ${CRASH_ADVICE}`));
    return call<ModelInfo>(api.load(plainOptions, proxy(report)));
  };
  let model = await abortable(load(), loadSignal).catch((error: unknown) => {
    end(error);
    throw error;
  });

  const ask = <Method extends keyof ModelText>(method: Method): ModelText[Method] =>
    ((...args: unknown[]) => call(api.ask(method, args))) as ModelText[Method];

  let nextRequestId = 0;
  return {
    get model() {
      return model;
    },
    hasEnded: () => lifetime.signal.aborted,
    end,
    properties: ask('properties'),
    tokenize: ask('tokenize'),
    detokenize: ask('detokenize'),
    applyTemplate: ask('applyTemplate'),
    async generate(request, signal, onEvent) {
      signal.throwIfAborted();
      const id = nextRequestId++;
      signal.addEventListener('abort', () => void api.abort(id));
      const reply = await abortable(api.generate(id, request, proxy(onEvent)), lifetime.signal);
      model = reply.model ?? model;
      return unwrap<HostResult>(reply.outcome);
    },
    // Ending the worker frees its WASM memory and its GPU device, even in the middle of a pass.
    dispose: async () => end(new EngineError('disposed', 'The worker has been ended.')),
  };
}

function describeWorkerError(event: Event): string {
  // A script that could not be fetched gives a bare event with no message.
  return 'message' in event && event.message
    ? `The worker failed (${messageOf(event)}). ${CRASH_ADVICE}`
    : `The worker's script could not be loaded. ${WORKER_BLOCKED_ADVICE}.`;
}
