import { SvelteMap } from 'svelte/reactivity';
import { downloadModel } from '../../model/formats/stored-models.ts';
import type { EngineOptions, LoadProgress } from '../../engine/index.ts';
import { EngineError, messageOf } from '../../errors/engine-error.ts';
import type { PickedFiles } from '../../hub/picked-folder.ts';
import type { Inventory } from './inventory.svelte.ts';
import { askToPersist } from './storage-space.ts';

interface Running {
  cancel: AbortController;
  ended: Promise<void>;
}

/** Downloads that the user asked for without running the model. */
export class Downloads {
  /** Has an entry for each running download. Its total is 0 until the size is known. */
  readonly progress = new SvelteMap<string, LoadProgress>();
  /** Why a model's last download failed. */
  readonly failures = new SvelteMap<string, string>();
  readonly #running = new SvelteMap<string, Running>();
  readonly #inventory: Inventory;
  readonly #options: Pick<EngineOptions, 'hub' | 'device'>;

  constructor(inventory: Inventory, { hub, device }: Pick<EngineOptions, 'hub' | 'device'>) {
    this.#inventory = inventory;
    this.#options = { hub, device };
  }

  /** Resolves when the download ends, in whatever way. `picked` stands in for the network. */
  start(id: string, picked?: PickedFiles): Promise<void> {
    if (!this.#running.has(id)) {
      const cancel = new AbortController();
      this.#running.set(id, { cancel, ended: this.#download(id, picked, cancel.signal) });
    }
    return this.ended(id);
  }

  async ended(id: string): Promise<void> {
    await this.#running.get(id)?.ended;
  }

  cancel(id: string): Promise<void> {
    this.#running.get(id)?.cancel.abort();
    return this.ended(id);
  }

  cancelAll(): void {
    for (const { cancel } of this.#running.values()) cancel.abort();
  }

  async #download(id: string, picked: PickedFiles | undefined, signal: AbortSignal): Promise<void> {
    const onProgress = (progress: LoadProgress): void => void this.progress.set(id, progress);
    onProgress({ phase: 'download', loadedBytes: 0, totalBytes: 0 });
    this.failures.delete(id);
    askToPersist();
    try {
      const runsOn = await this.#inventory.probed;
      await downloadModel(id, { ...this.#options, runsOn, picked, signal, onProgress });
    } catch (error) {
      const message = error instanceof EngineError ? error.message : `${messageOf(error)}. Try again.`;
      if (!signal.aborted) this.failures.set(id, message);
    }
    await this.#inventory.refresh();
    this.progress.delete(id);
    this.#running.delete(id);
  }
}
