import { abortable } from '../../errors/abortable.ts';
import type { Engine, EngineOptions, LoadProgress, ModelInfo } from '../../engine/index.ts';
import { modelsFor, type CatalogueModel } from '../../hub/catalogue.ts';
import type { PickedFiles } from '../../hub/picked-folder.ts';
import { fallbacksFor, noticeFor, type ModelChoice } from './choices.ts';
import { Downloads } from './downloads.svelte.ts';
import { EngineHolder } from './engine-holder.svelte.ts';
import { sharedPool } from './engine-pool.ts';
import { Inventory } from './inventory.svelte.ts';
import { askToPersist } from './storage-space.ts';

export interface ModelsOptions extends Pick<EngineOptions, 'model' | 'hub' | 'device'> {
  onselect?: (id: string) => void;
}

/** One playground's choice of model, and its share of the loaded engine. */
export class Models {
  readonly inventory: Inventory;
  readonly downloads: Downloads;
  readonly #options: ModelsOptions;
  readonly #holder = new EngineHolder(sharedPool);
  readonly #lifetime = new AbortController();
  readonly #opened: Promise<void>;
  #picked: string | undefined = $state();

  constructor(options: ModelsOptions = {}) {
    this.#options = options;
    this.inventory = new Inventory(options.hub);
    this.downloads = new Downloads(this.inventory, options);
    this.#picked = options.model;
    if (options.model) this.inventory.include(options.model);
    this.#opened = this.inventory.refresh().then(() => this.#preferStored());
  }

  get wantedDevice(): EngineOptions['device'] {
    return this.#options.device;
  }

  /** Undefined until the device has been probed. */
  get selected(): string | undefined {
    return this.#picked ?? this.#offered.at(0)?.id;
  }

  /** The catalogue's models that this device runs, the user's own, and the selected one whatever it is. */
  get choices(): ModelChoice[] {
    const ids = [...this.#offered.map(({ id }) => id), ...this.inventory.own];
    if (this.selected && !ids.includes(this.selected)) ids.unshift(this.selected);
    return ids.map((id) => this.inventory.describe(id));
  }

  get progress(): LoadProgress | undefined {
    return this.progressOf(this.selected);
  }

  get loaded(): ModelInfo | undefined {
    return this.#holder.infoOn(this.selected);
  }

  /** What Run would download. */
  get notice(): string | undefined {
    if (!this.selected || this.loaded) return undefined;
    return noticeFor(this.inventory.describe(this.selected), this.inventory.space !== 'none');
  }

  /** The id of the model to offer when the selected one cannot be had. */
  get fallback(): string | undefined {
    return fallbacksFor(this.#offered, this.selected).find((id) => !this.inventory.describe(id).shortage);
  }

  get #offered(): CatalogueModel[] {
    const { device } = this.inventory;
    return device ? modelsFor(this.#options.device === 'wasm' ? {} : device) : [];
  }

  /** The installed page opens with no model named, perhaps offline, where only a stored one runs. */
  #preferStored(): void {
    this.#picked ??= this.choices.find(({ stored, obstacle }) => stored?.state === 'whole' && !obstacle)?.id;
  }

  /** A model's name, and its size where that is known. */
  labelOf(id: string): string {
    return this.inventory.describe(id).label;
  }

  /** Of its download, or of its load for a run. */
  progressOf(id: string | undefined): LoadProgress | undefined {
    return (id ? this.downloads.progress.get(id) : undefined) ?? this.#holder.progressOf(id);
  }

  select(id: string): void {
    this.#picked = id;
    this.inventory.include(id);
    void this.inventory.refresh();
    this.#options.onselect?.(id);
  }

  /** The held engine, or a new one. A lost worker or GPU is noticed here, and the next call replaces it. */
  async engine(options: Pick<EngineOptions, 'contextSize' | 'signal'> = {}): Promise<Engine> {
    const signal = AbortSignal.any([this.#lifetime.signal, ...(options.signal ? [options.signal] : [])]);
    await this.#opened;
    const model = this.selected ?? '';
    const { hub, device } = this.#options;
    const choice = { model, hub, device, contextSize: options.contextSize };
    if (this.#holder.holds(choice)) return this.#holder.engine(choice, signal);

    if (this.inventory.describe(model).stored?.state !== 'whole') askToPersist();
    await abortable(this.downloads.ended(model), signal);
    this.downloads.failures.delete(model);
    return this.#holder.engine(choice, signal).finally(() => void this.inventory.refresh());
  }

  /** Copies a folder that the user chose into the store, in place of any earlier one of that name. */
  async importFolder(id: string, files: PickedFiles): Promise<void> {
    await this.#erase(id);
    this.inventory.include(id);
    await this.downloads.start(id, files);
    if (this.inventory.describe(id).stored?.state === 'whole') this.select(id);
  }

  /** Deletes a model's files. One of the user's own leaves the list too. */
  async delete(id: string): Promise<void> {
    await this.#erase(id);
    const [usual] = this.#offered;
    if (id === this.selected && !this.#offered.some((model) => model.id === id)) this.select(usual.id);
  }

  unload(): Promise<void> {
    return this.#holder.release();
  }

  dispose(): void {
    this.#lifetime.abort();
    this.downloads.cancelAll();
    void this.unload();
  }

  async #erase(id: string): Promise<void> {
    await this.downloads.cancel(id);
    this.downloads.failures.delete(id);
    if (this.#holder.infoOn(id)) await this.unload();
    await this.inventory.delete(id);
  }
}
