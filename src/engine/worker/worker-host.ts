import { proxy } from 'comlink';
import { abortable } from '../../async/abortable.ts';
import { unwrap } from './outcome.ts';
import type { ModelInfo } from '../engine.ts';
import type { Host, HostResult, ModelText } from '../host/host.ts';
import type { LoadOptions, LoadProgress } from '../../hub/load-options.ts';
import type { ChooseResult } from '../../request/choose.ts';
import type { RunReply } from './worker-api.ts';
import { linkWorker, type WorkerHandle } from './worker-link.ts';

/** Loads a model in a worker. The host owns the worker from then on. */
export async function openWorkerHost(worker: WorkerHandle, options: LoadOptions): Promise<Host> {
  const { signal: loadSignal, onProgress, ...plainOptions } = options;
  const { api, lifetime, greeting, call, end } = linkWorker(worker);

  // In a microtask, what the caller's listener throws is reported to the page, not sent to the worker.
  const report = (progress: LoadProgress): void => {
    if (!lifetime.aborted) queueMicrotask(() => onProgress?.(progress));
  };
  const loading = greeting.then(() => call<ModelInfo>(api.load(plainOptions, proxy(report))));
  let model = await abortable(loading, loadSignal).catch((error: unknown) => {
    void end(error);
    throw error;
  });

  const ask = <Method extends keyof ModelText>(method: Method): ModelText[Method] =>
    ((...args: unknown[]) => call(api.ask(method, args))) as ModelText[Method];

  async function run<T>(signal: AbortSignal, start: () => Promise<RunReply<T>>): Promise<T> {
    signal.throwIfAborted();
    const abort = (): void => void api.abort();
    signal.addEventListener('abort', abort);
    const reply = await abortable(start(), lifetime).finally(() =>
      signal.removeEventListener('abort', abort),
    );
    model = reply.model ?? model;
    return unwrap(reply.outcome);
  }

  return {
    get model() {
      return model;
    },
    get hasEnded() {
      return lifetime.aborted;
    },
    properties: ask('properties'),
    tokenize: ask('tokenize'),
    detokenize: ask('detokenize'),
    applyTemplate: ask('applyTemplate'),
    generate: (request, signal, onEvent) =>
      run<HostResult>(signal, () => api.generate(request, proxy(onEvent))),
    choose: (request, signal) => run<ChooseResult>(signal, () => api.choose(request)),
    // Ending the worker frees its WASM memory and its GPU device, even in the middle of a pass.
    end,
  };
}
