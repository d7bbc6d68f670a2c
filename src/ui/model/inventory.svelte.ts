import { SvelteMap } from 'svelte/reactivity';
import { otherStoredModels } from '../../model/formats/list-stored.ts';
import { deleteModel, inspectModel, type StoredModel } from '../../model/formats/stored-models.ts';
import { Queue } from '../../async/queue.ts';
import { catalogue, findModel } from '../../hub/catalogue.ts';
import { probeDevice, type Device } from '../../hub/device.ts';
import type { ComputeDevice } from '../../hub/load-options.ts';
import { changeAddedModels, readAddedModels } from './added-models.ts';
import { describeModel, type ModelChoice } from './choices.ts';
import { dropUnusedCopies } from './picked-import.ts';
import { measureStorage, type StorageSpace } from './storage-space.ts';

/** What this device can run and what its browser holds. Finding that out uses no network. */
export class Inventory {
  device: Device | undefined = $state.raw();
  space: StorageSpace | 'none' | undefined = $state.raw();
  /** The models outside the catalogue: added, stored, or asked for during this visit. */
  own: string[] = $state.raw([]);
  readonly probed: Promise<Device>;
  readonly #hub: string | undefined;
  readonly #stored = new SvelteMap<string, StoredModel | undefined>();
  /** So that an earlier look at the store cannot overwrite a later one. */
  readonly #queue = new Queue();
  #nextLook: Promise<void> | undefined;

  constructor(hub: string | undefined) {
    this.#hub = hub;
    this.probed = probeDevice().then((device) => (this.device = device));
  }

  describe(id: string, wanted?: ComputeDevice): ModelChoice {
    return describeModel(id, {
      device: this.device,
      wanted,
      space: this.space,
      stored: this.#stored.get(id),
      isUnchecked: !this.#stored.has(id),
    });
  }

  /** Lists `id` for this visit. */
  include(id: string): void {
    if (!findModel(id) && !this.own.includes(id)) this.own = [...this.own, id];
  }

  /** Lists `id` from now on. */
  async add(id: string): Promise<void> {
    if (!findModel(id)) await changeAddedModels((ids) => [...ids, id]);
    this.include(id);
    void this.refresh();
  }

  /** Deletes a model's files. One of the user's own leaves the list too. */
  async delete(id: string): Promise<void> {
    await this.#queue
      .add(async () => {
        // An id that leads nowhere has no files, and must still be able to leave the list.
        if (this.#stored.get(id)) await deleteModel(id, await this.probed, { hub: this.#hub });
        await changeAddedModels((ids) => ids.filter((added) => added !== id));
        this.#stored.delete(id);
        this.own = this.own.filter((own) => own !== id);
      })
      .finally(() => this.refresh());
  }

  /** Never rejects: what cannot be read counts as not stored. */
  refresh(): Promise<void> {
    // One look that has not yet begun serves everyone who asks meanwhile.
    return (this.#nextLook ??= this.#queue.add(async () => {
      this.#nextLook = undefined;
      const [device, options] = [await this.probed, { hub: this.#hub }];
      const listed = (): string[] => [...catalogue.map(({ id }) => id), ...this.own];
      await dropUnusedCopies().catch(() => undefined);
      for (const id of await readAddedModels()) this.include(id);
      for (const id of await otherStoredModels(listed(), device, options).catch(() => [])) this.include(id);
      const inspections = listed().map(
        async (id) => [id, await inspectModel(id, device, options).catch(() => undefined)] as const,
      );
      for (const [id, stored] of await Promise.all(inspections)) this.#stored.set(id, stored);
      this.space = await measureStorage().catch(() => undefined);
    }));
  }
}
