import type { Engine, EngineOptions, LoadProgress, ModelInfo } from '../../engine/index.ts';
import { modelsFor, type CatalogueModel } from '../../models/catalogue.ts';
import { probeDevice } from '../../models/device.ts';
import { describeModel, fallbackFor, listChoices, type ModelChoice } from './choices.ts';
import { EngineHolder } from './engine-holder.svelte.ts';
import { sharedPool } from './engine-pool.ts';

export interface ModelsOptions extends Pick<EngineOptions, 'model' | 'hub' | 'device'> {
  onselect?: (id: string) => void;
}

/** One playground's choice of model, and its share of the loaded engine. */
export class Models {
  readonly #options: ModelsOptions;
  readonly #holder = new EngineHolder(sharedPool);
  readonly #probed: Promise<unknown>;
  #offered: CatalogueModel[] = $state.raw([]);
  #picked: string | undefined = $state();

  constructor(options: ModelsOptions = {}) {
    this.#options = options;
    this.#picked = options.model;
    this.#probed = probeDevice().then((found) => {
      this.#offered = modelsFor(options.device === 'wasm' ? {} : found);
    });
  }

  /** Undefined until the device has been probed. */
  get selected(): string | undefined {
    return this.#picked ?? this.#offered.at(0)?.id;
  }

  get choices(): ModelChoice[] {
    return listChoices(this.#offered, this.selected);
  }

  get progress(): LoadProgress | undefined {
    return this.#holder.progress;
  }

  get loaded(): ModelInfo | undefined {
    return this.#holder.infoOn(this.selected);
  }

  /** What Run would download. */
  get notice(): string | undefined {
    return this.selected && !this.loaded ? describeModel(this.selected).notice : undefined;
  }

  /** The id of the model to offer when the selected one cannot be had. */
  get fallback(): string | undefined {
    return fallbackFor(this.#offered, this.selected)?.id;
  }

  /** A model's name, and its size where that is known. */
  labelOf(id: string): string {
    return describeModel(id).label;
  }

  select(id: string): void {
    this.#picked = id;
    this.#options.onselect?.(id);
  }

  /** The held engine, or a new one. A lost worker or GPU is noticed here, and the next call replaces it. */
  async engine({ contextSize, signal }: Pick<EngineOptions, 'contextSize' | 'signal'> = {}): Promise<Engine> {
    await this.#probed;
    const { hub, device } = this.#options;
    return this.#holder.engine({ model: this.selected, hub, device, contextSize }, signal);
  }

  unload(): Promise<void> {
    return this.#holder.release();
  }

  dispose(): void {
    void this.unload();
  }
}
