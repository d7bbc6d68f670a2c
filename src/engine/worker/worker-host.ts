import { proxy } from 'comlink';
import { abortable } from '../../async/abortable.ts';
import { EngineError } from '../../request/engine-error.ts';
import { unwrap } from './outcome.ts';
import type { Host, HostResult, ModelInfo, ModelText } from '../host/host.ts';
import type { LoadOptions, LoadProgress } from '../../hub/load-options.ts';
import { linkWorker, type WorkerHandle, type WorkerLink } from './worker-link.ts';

export interface WorkerHost extends Host, Pick<WorkerLink, 'end'> {
  hasEnded(): boolean;
}

/** Loads a model in a worker. The host owns the worker from then on. */
export async function openWorkerHost(worker: WorkerHandle, options: LoadOptions): Promise<WorkerHost> {
  const { signal: loadSignal, onProgress, ...plainOptions } = options;
  const { api, lifetime, greeting, call, end } = linkWorker(worker);

  // In a microtask, what the caller's listener throws is reported to the page, not sent to the worker.
  const report = (progress: LoadProgress): void => {
    if (!lifetime.aborted) queueMicrotask(() => onProgress?.(progress));
  };
  const loading = greeting.then(() => call<ModelInfo>(api.load(plainOptions, proxy(report))));
  let model = await abortable(loading, loadSignal).catch((error: unknown) => {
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
    hasEnded: () => lifetime.aborted,
    end,
    properties: ask('properties'),
    tokenize: ask('tokenize'),
    detokenize: ask('detokenize'),
    applyTemplate: ask('applyTemplate'),
    async generate(request, signal, onEvent) {
      signal.throwIfAborted();
      const id = nextRequestId++;
      signal.addEventListener('abort', () => void api.abort(id));
      const reply = await abortable(api.generate(id, request, proxy(onEvent)), lifetime);
      model = reply.model ?? model;
      return unwrap<HostResult>(reply.outcome);
    },
    // Ending the worker frees its WASM memory and its GPU device, even in the middle of a pass.
    dispose: async () => end(new EngineError('disposed', 'The worker has been ended.')),
  };
}
