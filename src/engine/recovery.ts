import type { LoadOptions } from '../hub/load-options.ts';
import { EngineError } from '../request/engine-error.ts';
import type { ModelInfo } from './engine.ts';
import type { Host } from './host/host.ts';

/** Opens a host with the engine's options, and these over them. */
export type OpenHost = (changes: LoadOptions) => Promise<Host>;

/** Keeps a model at hand. A crash or a failed runtime costs only the request that met it: the next loads it again. */
export class Recovery {
  readonly #open: OpenHost;
  readonly #disposal = new AbortController();
  #host: Host;
  #reopening: Promise<Host> | undefined;
  #fallbackReason: string | undefined;

  constructor(host: Host, open: OpenHost) {
    this.#host = host;
    this.#open = open;
  }

  get model(): ModelInfo {
    const fallbackReason = this.#fallbackReason;
    return fallbackReason ? { ...this.#host.model, fallbackReason } : this.#host.model;
  }

  async withHost<T>(work: (host: Host) => Promise<T>): Promise<T> {
    this.#disposal.signal.throwIfAborted();
    const host = this.#host.hasEnded ? await (this.#reopening ??= this.#reopen()) : this.#host;
    try {
      return await work(host);
    } catch (error) {
      // No runtime is sound again after a lost device, an abort of its WebAssembly, or logits that are no numbers.
      if (error instanceof EngineError && error.code === 'inference_failed') await host.end(error);
      throw error;
    }
  }

  dispose(reason: EngineError): Promise<void> {
    this.#disposal.abort(reason);
    return this.#host.end(reason);
  }

  /** The defaults may have changed with the device, and `model` must stay true. */
  async #reopen(): Promise<Host> {
    const { id, contextSize, device, fallbackReason } = this.model;
    this.#fallbackReason = fallbackReason;
    const signal = this.#disposal.signal;
    // A GPU that was not asked for by name may still give way to the CPU.
    const changes = {
      model: id,
      contextSize,
      ...(device === 'wasm' && { device }),
      onProgress: undefined,
      signal,
    };
    return (this.#host = await this.#open(changes).finally(() => (this.#reopening = undefined)));
  }
}
