import { SvelteMap } from 'svelte/reactivity';
import { abortable } from '../../async/abortable.ts';
import { downloadModel } from '../../model/formats/stored-models.ts';
import type { EngineOptions, LoadProgress } from '../../engine/index.ts';
import { EngineError, messageOf } from '../../request/engine-error.ts';
import { pickedId, withoutStoreAddresses, type Picked } from '../../hub/store/picked-copies.ts';
import type { PickedFiles } from '../../hub/store/picked-folder.ts';
import type { Inventory } from './inventory.svelte.ts';
import { replacePicked } from './picked-import.ts';
import { askToPersist } from './storage-space.ts';

type Source = Pick<EngineOptions, 'hub' | 'device'>;
type Store = (id: string, picked?: PickedFiles) => Promise<unknown>;

interface Running {
  cancel: AbortController;
  ended: Promise<boolean>;
}

/** Downloads and copies that the user asked for without running the model. */
export class Downloads {
  /** Has an entry for each running download. Its total is 0 until the size is known. */
  readonly progress = new SvelteMap<string, LoadProgress>();
  /** Why a model's last download failed. */
  readonly failures = new SvelteMap<string, string>();
  readonly #running = new SvelteMap<string, Running>();
  readonly #inventory: Inventory;
  readonly #source: () => Source;

  constructor(inventory: Inventory, source: () => Source) {
    this.#inventory = inventory;
    this.#source = source;
  }

  start(id: string): void {
    if (!this.#running.has(id)) void this.#begin(id, (store) => store(id));
  }

  /** Resolves with whether the name now stands for `files`. `approve` may still refuse the whole copy. */
  async copy(
    picked: Picked,
    files: PickedFiles,
    approve: (draftId: string, signal: AbortSignal) => Promise<void>,
  ): Promise<boolean> {
    const id = pickedId(picked);
    while (this.#running.has(id)) await this.cancel(id);
    return this.#begin(id, (store, signal) =>
      replacePicked(picked, async (draftId) => {
        await store(draftId, files);
        await approve(draftId, signal);
        signal.throwIfAborted();
      }),
    );
  }

  /** Resolves when the download ends. It then belongs to the waiter too: cancelling either rejects, and ends both. */
  async join(id: string, signal: AbortSignal): Promise<void> {
    const running = this.#running.get(id);
    if (!running) return;
    await abortable(running.ended, signal).catch(() => this.cancel(id));
    signal.throwIfAborted();
    running.cancel.signal.throwIfAborted();
  }

  async cancel(id: string): Promise<void> {
    const running = this.#running.get(id);
    running?.cancel.abort();
    await running?.ended;
  }

  cancelAll(): void {
    for (const { cancel } of this.#running.values()) cancel.abort();
  }

  #begin(id: string, work: (store: Store, signal: AbortSignal) => Promise<unknown>): Promise<boolean> {
    const cancel = new AbortController();
    const { signal } = cancel;
    const onProgress = (progress: LoadProgress): void => void this.progress.set(id, progress);
    const store: Store = async (storedId, picked) => {
      const runsOn = await this.#inventory.probed;
      return downloadModel(storedId, { ...this.#source(), runsOn, picked, signal, onProgress });
    };
    onProgress({ phase: 'download', loadedBytes: 0, totalBytes: 0 });
    this.failures.delete(id);
    askToPersist();
    const ended = this.#settle(id, work(store, signal), signal);
    this.#running.set(id, { cancel, ended });
    return ended;
  }

  async #settle(id: string, work: Promise<unknown>, signal: AbortSignal): Promise<boolean> {
    const isDone = await work.then(
      () => true,
      (error: unknown) => {
        const message = error instanceof EngineError ? error.message : `${messageOf(error)}. Try again.`;
        if (!signal.aborted) this.failures.set(id, withoutStoreAddresses(message));
        return false;
      },
    );
    await this.#inventory.refresh();
    this.progress.delete(id);
    this.#running.delete(id);
    return isDone;
  }
}
