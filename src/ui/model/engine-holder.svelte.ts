import { abortable } from '../../async/abortable.ts';
import type { Engine, LoadProgress, ModelInfo } from '../../engine/index.ts';
import type { EngineChoice, EnginePool, Lease } from './engine-pool.ts';

/** Holds at most one of the pool's engines, and keeps it from run to run. */
export class EngineHolder {
  readonly #pool: EnginePool;
  #lease: Lease | undefined;
  #loading: { id: string | undefined; progress: LoadProgress } | undefined = $state.raw();
  #loaded: { id: string | undefined; engine: Engine; info: ModelInfo } | undefined = $state.raw();

  constructor(pool: EnginePool) {
    this.#pool = pool;
  }

  /** What is known of `id`, if it is the model that is loaded. */
  infoOn(id: string | undefined): ModelInfo | undefined {
    return this.#loaded?.id === id ? this.#loaded?.info : undefined;
  }

  progressOf(id: string | undefined): LoadProgress | undefined {
    return this.#loading?.id === id ? this.#loading?.progress : undefined;
  }

  holds(choice: EngineChoice): boolean {
    return this.#lease?.serves(choice) ?? false;
  }

  async engine(choice: EngineChoice, signal?: AbortSignal): Promise<Engine> {
    // First, because two models may not fit in memory together.
    if (!this.holds(choice)) await this.release();
    signal?.throwIfAborted();
    const lease = (this.#lease ??= this.#borrow(choice));
    try {
      const engine = await abortable(lease.engine, signal);
      if (this.#lease === lease) {
        this.#loaded = { id: choice.model, engine, info: engine.model };
        this.#loading = undefined;
      }
      return engine;
    } catch (error) {
      if (this.#lease === lease && !this.#loaded) void this.release();
      throw error;
    }
  }

  /** A model moves to the CPU when its GPU fails during a run. */
  lookAgain(): void {
    if (this.#loaded) this.#loaded = { ...this.#loaded, info: this.#loaded.engine.model };
  }

  async release(): Promise<void> {
    const lease = this.#lease;
    this.#lease = this.#loaded = this.#loading = undefined;
    await lease?.release();
  }

  #borrow(choice: EngineChoice): Lease {
    return this.#pool.borrow(choice, {
      onProgress: (progress) => {
        // A report can still be on its way from the worker when the load ends.
        if (!this.#loaded) this.#loading = { id: choice.model, progress };
      },
    });
  }
}
