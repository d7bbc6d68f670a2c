import { abortable } from '../../engine/abortable.ts';
import type { Engine, LoadProgress, ModelInfo } from '../../engine/index.ts';
import type { EngineChoice, EnginePool, Lease } from './engine-pool.ts';

/** Holds at most one of the pool's engines, and keeps it from run to run. */
export class EngineHolder {
  progress: LoadProgress | undefined = $state.raw();
  readonly #pool: EnginePool;
  #lease: Lease | undefined;
  #loaded: { id: string | undefined; info: ModelInfo } | undefined = $state.raw();

  constructor(pool: EnginePool) {
    this.#pool = pool;
  }

  /** What is known of `id`, if it is the model that is loaded. */
  infoOn(id: string | undefined): ModelInfo | undefined {
    return this.#loaded?.id === id ? this.#loaded?.info : undefined;
  }

  async engine(choice: EngineChoice, signal?: AbortSignal): Promise<Engine> {
    // First, because two models may not fit in memory together.
    if (!this.#lease?.serves(choice)) await this.release();
    signal?.throwIfAborted();
    const lease = (this.#lease ??= this.#borrow(choice));
    try {
      const engine = await abortable(lease.engine, signal);
      if (this.#lease === lease) {
        this.#loaded = { id: choice.model, info: engine.model };
        this.progress = undefined;
      }
      return engine;
    } catch (error) {
      if (this.#lease === lease && !this.#loaded) void this.release();
      throw error;
    }
  }

  async release(): Promise<void> {
    const lease = this.#lease;
    this.#lease = this.#loaded = this.progress = undefined;
    await lease?.release();
  }

  #borrow(choice: EngineChoice): Lease {
    return this.#pool.borrow(choice, {
      onProgress: (progress) => {
        // A report can still be on its way from the worker when the load ends.
        if (!this.#loaded) this.progress = progress;
      },
      onLost: () => void this.release(),
    });
  }
}
