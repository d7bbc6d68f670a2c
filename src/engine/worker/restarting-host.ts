import { EngineError } from '../../request/engine-error.ts';
import { Queue } from '../../async/queue.ts';
import type { Host } from '../host/host.ts';
import type { LoadOptions } from '../../hub/load-options.ts';
import type { WorkerHost } from './worker-host.ts';

/**
 * A host that outlives its worker. A crash or a failed runtime costs only the request that met it: the next
 * loads the model again in a new worker. So requests wait their turn here, and not in a worker that may die.
 */
export async function openRestartingHost(
  open: (options: LoadOptions) => Promise<WorkerHost>,
  options: LoadOptions,
): Promise<Host> {
  let latest = await open(options);
  let fallbackReason: string | undefined;
  const disposal = new AbortController();
  let restart: Promise<WorkerHost> | undefined;
  const queue = new Queue();

  /** The defaults may have changed with the device, and `model` must stay true. */
  function reopen(): Promise<WorkerHost> {
    const { id, contextSize, device } = latest.model;
    fallbackReason ??= latest.model.fallbackReason;
    return open({
      ...options,
      model: id,
      contextSize,
      // A GPU that was not asked for by name may still give way to the CPU.
      device: options.device ?? (device === 'wasm' ? device : undefined),
      onProgress: undefined,
      signal: disposal.signal,
    });
  }

  async function live(): Promise<WorkerHost> {
    disposal.signal.throwIfAborted();
    if (!latest.hasEnded()) return latest;
    restart ??= reopen()
      .then((host) => (latest = host))
      .finally(() => (restart = undefined));
    return restart;
  }

  const generate: Host['generate'] = async (request, signal, onEvent) => {
    signal.throwIfAborted();
    const host = await live();
    return host.generate(request, signal, onEvent).catch((error: unknown) => {
      // Neither runtime is sound again after a lost device or an abort of its WebAssembly.
      if (error instanceof EngineError && error.code === 'inference_failed') host.end(error);
      throw error;
    });
  };

  return {
    get model() {
      return fallbackReason ? { ...latest.model, fallbackReason } : latest.model;
    },
    properties: async () => (await live()).properties(),
    tokenize: async (...args) => (await live()).tokenize(...args),
    detokenize: async (tokens) => (await live()).detokenize(tokens),
    applyTemplate: async (request) => (await live()).applyTemplate(request),
    generate: (...args) => queue.add(() => generate(...args)),
    dispose() {
      disposal.abort(new EngineError('disposed', 'The worker has been ended.'));
      return latest.dispose();
    },
  };
}
