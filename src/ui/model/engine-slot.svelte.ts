import type { Engine, EngineOptions, ModelInfo } from '../../engine/index.ts';

/** Holds at most one loaded model, and keeps it from run to run. */
export class EngineSlot {
  readonly #createEngine: (options: EngineOptions) => Promise<Engine>;
  #held: { engine: Engine; options: EngineOptions } | undefined = $state.raw();

  constructor(createEngine: (options: EngineOptions) => Promise<Engine>) {
    this.#createEngine = createEngine;
  }

  /** What is known of `model`, if it is the one that is loaded. */
  infoOn(model: string | undefined): ModelInfo | undefined {
    return this.#held && this.#held.options.model === model ? this.#held.engine.model : undefined;
  }

  /** The held engine, if it was loaded as `options` ask. */
  matching({ model, hub, device, contextSize }: EngineOptions): Engine | undefined {
    if (!this.#held) return undefined;
    const { engine, options } = this.#held;
    const sameContext = contextSize === options.contextSize || contextSize === engine.model.contextSize;
    const sameModel = model === options.model && hub === options.hub && device === options.device;
    return sameModel && sameContext ? engine : undefined;
  }

  async load(options: EngineOptions): Promise<Engine> {
    // First, because two models may not fit in memory together.
    await this.empty();
    const engine = await this.#createEngine(options);
    this.#held = { engine, options };
    return engine;
  }

  async empty(): Promise<void> {
    const engine = this.#held?.engine;
    this.#held = undefined;
    await engine?.dispose();
  }
}
