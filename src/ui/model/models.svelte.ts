import { abortable } from '../../async/abortable.ts';
import type { Engine, EngineOptions, LoadProgress, ModelInfo } from '../../engine/index.ts';
import { modelsFor, type CatalogueModel } from '../../hub/catalogue.ts';
import { pickedId, pickedOf, type Picked } from '../../hub/store/picked-copies.ts';
import type { PickedFiles } from '../../hub/store/picked-folder.ts';
import { noticeFor, type ModelChoice } from './choices.ts';
import { Downloads } from './downloads.svelte.ts';
import { EngineHolder } from './engine-holder.svelte.ts';
import { sharedPool } from './engine-pool.ts';
import { Inventory } from './inventory.svelte.ts';
import { remedyFor, type Failure, type Remedy } from './remedy.ts';
import { askToPersist } from './storage-space.ts';

export interface ModelsOptions extends Pick<EngineOptions, 'model' | 'hub' | 'device'> {
  onselect?: (id: string) => void;
  ondevice?: (device: EngineOptions['device']) => void;
}

/** One playground's choice of model, and its share of the loaded engine. */
export class Models {
  readonly inventory: Inventory;
  readonly downloads: Downloads;
  readonly #options: ModelsOptions;
  readonly #holder = new EngineHolder(sharedPool);
  readonly #lifetime = new AbortController();
  readonly #opened: Promise<void>;
  /** While a copy is being made, what to select again if it fails. */
  #lastImport: { before: string | undefined } | undefined;
  #chosen: string | undefined = $state();
  #suggested: string | undefined = $state();
  #device: EngineOptions['device'] = $state();

  constructor(options: ModelsOptions = {}) {
    this.#options = options;
    this.inventory = new Inventory(options.hub);
    this.downloads = new Downloads(this.inventory, () => this.#source);
    this.#device = options.device;
    this.#chosen = options.model;
    if (options.model) this.inventory.include(options.model);
    this.#opened = this.inventory.refresh().then(() => this.#preferStored());
  }

  /** Undefined leaves it to the engine. */
  get device(): EngineOptions['device'] {
    return this.#device;
  }

  /** Undefined until the device has been probed. */
  get selected(): string | undefined {
    return this.#suggested ?? this.#chosen ?? this.#offered.at(0)?.id;
  }

  /** The catalogue's models that this device runs, the user's own, and the selected one whatever it is. */
  get choices(): ModelChoice[] {
    // A refused file keeps its row under Manage, which says why, but cannot be run.
    const own = this.inventory.own.filter(
      (id) => !pickedOf(id) || this.describe(id).stored?.state !== 'none',
    );
    const ids = [...this.#offered.map(({ id }) => id), ...own];
    if (this.selected && !ids.includes(this.selected)) ids.unshift(this.selected);
    return ids.map((id) => this.describe(id));
  }

  get progress(): LoadProgress | undefined {
    return this.progressOf(this.selected);
  }

  get loaded(): ModelInfo | undefined {
    return this.#holder.infoOn(this.selected);
  }

  get #source(): Pick<EngineOptions, 'hub' | 'device'> {
    return { hub: this.#options.hub, device: this.#device };
  }

  get #offered(): CatalogueModel[] {
    const { device } = this.inventory;
    return device ? modelsFor(device, this.#device) : [];
  }

  /** The installed page opens with no model named, perhaps offline, where only a stored one runs. */
  #preferStored(): void {
    this.#chosen ??= this.choices.find(({ stored, obstacle }) => stored?.state === 'whole' && !obstacle)?.id;
  }

  /** What Run would download. Another context size loads the model again. */
  noticeFor(contextSize?: number | null): string | undefined {
    const model = this.selected;
    if (!model) return 'Run downloads a model that suits this device, unless one is stored already.';
    const choice = { ...this.#source, model, contextSize: contextSize ?? undefined };
    if (this.loaded && this.#holder.holds(choice)) return undefined;
    return noticeFor(this.describe(model), this.inventory.space !== 'none');
  }

  describe(id: string): ModelChoice {
    return this.inventory.describe(id, this.#device);
  }

  /** What to offer when the selected model has failed. */
  remedyFor(failure: Failure): Remedy | undefined {
    if (!this.selected) return undefined;
    const onCpu = modelsFor(this.inventory.device ?? {}, 'wasm').map(({ id }) => this.describe(id));
    const options = { onCpu, device: this.#device, isOnline: navigator.onLine };
    return remedyFor(failure, this.describe(this.selected), options);
  }

  /** Of its download, or of its load for a run. */
  progressOf(id: string | undefined): LoadProgress | undefined {
    return (id ? this.downloads.progress.get(id) : undefined) ?? this.#holder.progressOf(id);
  }

  select(id: string): void {
    this.#chosen = id;
    this.#suggested = undefined;
    this.inventory.include(id);
    void this.inventory.refresh();
    this.#options.onselect?.(id);
  }

  /** Selects someone else's choice for a time. With undefined, the user's own is selected again. */
  suggest(id: string | undefined): void {
    this.#suggested = id;
    if (!id) return;
    this.inventory.include(id);
    void this.inventory.refresh();
  }

  /** Takes effect with the next run. A model that cannot run there gives way to one that can. */
  selectDevice(device: EngineOptions['device']): void {
    this.#device = device;
    this.#options.ondevice?.(device);
    void this.unload();
    if (this.selected && this.describe(this.selected).obstacle) this.select(this.#offered[0].id);
  }

  /** The held engine, or a new one. A lost worker or GPU is noticed here, and the next call replaces it. */
  async engine(options: Pick<EngineOptions, 'contextSize' | 'signal'> = {}): Promise<Engine> {
    const signal = AbortSignal.any([this.#lifetime.signal, ...(options.signal ? [options.signal] : [])]);
    const isAnnounced = this.noticeFor(options.contextSize) !== undefined;
    await this.#opened;
    const model = this.selected ?? '';
    const choice = { ...this.#source, model, contextSize: options.contextSize };
    await this.downloads.join(model, signal);
    if (this.#holder.holds(choice)) return this.#holder.engine(choice, signal);

    // Another tab, or the browser, may have deleted it since the page last looked.
    if (!isAnnounced) await abortable(this.inventory.refresh(), signal);
    const { name, stored } = this.describe(model);
    if (stored?.state !== 'whole') {
      if (!isAnnounced && !pickedOf(model))
        throw new Error(`${name} is no longer stored, and nothing was downloaded.`);
      askToPersist();
    }
    this.downloads.failures.delete(model);
    return this.#holder.engine(choice, signal).finally(() => void this.inventory.refresh());
  }

  /** After a run, in which the model may have changed device. */
  lookAgain(): void {
    this.#holder.lookAgain();
  }

  /**
   * Copies what the user chose into the store, and selects it. An earlier model of that name goes only when the new
   * one has run. Resolves with false after a cancel or a failure, which `downloads.failures` then explains.
   */
  async import(picked: Picked, files: PickedFiles): Promise<boolean> {
    const id = pickedId(picked);
    const attempt = (this.#lastImport = { before: this.#lastImport?.before ?? this.selected });
    // At once, so that a run which begins meanwhile waits for this model, and downloads no other.
    this.select(id);
    const isStored = await this.downloads.copy(picked, files, async (draftId, signal) => {
      await this.inventory.refresh();
      if (this.selected === id || this.#holder.infoOn(id)) await this.unload();
      if (this.describe(id).stored?.state === 'whole') await this.#tryOut(draftId, signal);
    });
    const failure = this.downloads.failures.get(id);
    if (failure && this.describe(id).stored?.state === 'whole')
      this.downloads.failures.set(id, `${failure} The stored model of this name is kept.`);
    if (attempt !== this.#lastImport) return isStored;
    this.#lastImport = undefined;
    if (!isStored && attempt.before && this.selected === id) this.select(attempt.before);
    return isStored;
  }

  /** Deletes a model's files. One of the user's own leaves the list too. */
  async delete(id: string): Promise<void> {
    await this.downloads.cancel(id);
    this.downloads.failures.delete(id);
    if (this.#holder.infoOn(id)) await this.unload();
    await this.inventory.delete(id);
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

  /** Some faults, such as a broken template or weights that are not numbers, show only in a run. */
  async #tryOut(model: string, signal: AbortSignal): Promise<void> {
    const trial = new EngineHolder(sharedPool);
    try {
      const engine = await trial.engine({ ...this.#source, model }, signal);
      await engine.generate({ prompt: 'Hi', maxTokens: 1, signal });
    } finally {
      await trial.release();
    }
  }
}
