import type { RowResult } from '../../engine/batch/batch.ts';
import type { BatchPlan } from '../../engine/batch/plan.ts';
import { messageOf } from '../../request/engine-error.ts';
import { defaultSettings } from '../run/settings.ts';
import { randomId } from '../workspace/workspace-storage.ts';
import { BatchStore, type BatchJob, type BatchRecord, type RowTrace } from './batch-store.ts';
import { Batch, type Viewing } from './batch.svelte.ts';
import { planOf } from './job.ts';
import { readSheet, type Sheet } from './sheet.ts';

/** Where the storage takes none, the tokens of this many of the latest rows stay in memory. */
const TRACES_IN_MEMORY = 200;

/** Every batch, and the one that is open. One that the storage refuses stays in memory. */
export class Shelf {
  /** The newest first. */
  records: BatchRecord[] = $state.raw([]);
  open: Batch | undefined = $state.raw();
  /** The name of the file that is being read. A large one takes seconds. */
  reading: string | undefined = $state();
  /** Why the last file or batch could not be opened. */
  refusal: string | undefined = $state();
  /** Those of which something could not be stored, and why. */
  unsaved: { batch: Batch; reason: string }[] = $state.raw([]);
  /** Resolves once the batch that was open last is open again. */
  readonly ready: Promise<void>;
  readonly #store = new BatchStore();
  #traces: { id: string; index: number; trace: RowTrace }[] = [];

  constructor() {
    this.ready = this.#store
      .list()
      .catch(() => [])
      .then(async (records) => {
        this.records = records.toSorted((a, b) => b.createdAt - a.createdAt);
        if (records.length > 0) await this.switchTo(records[0]);
      });
  }

  async take(file: File): Promise<void> {
    await this.ready;
    await this.#opening(file.name, async () => this.#add({ fileName: file.name }, await readSheet(file)));
  }

  async switchTo(record: BatchRecord): Promise<void> {
    await this.#opening(record.fileName, async () => {
      const batch =
        this.unsaved.find(({ batch }) => batch.record.id === record.id)?.batch ?? (await this.#read(record));
      batch.record = { ...batch.record, openedAt: Date.now() };
      await this.#update((this.open = batch));
    });
  }

  /** A new batch of the same rows. The old one stays if it has results. */
  async begin(from: Batch, job: BatchJob, plan: BatchPlan): Promise<Batch> {
    const { fileName, expected } = from.record;
    const batch = await this.#add({ fileName, expected, job }, from.sheet, plan);
    if (from.tally.done === 0) await this.delete(from.record);
    return batch;
  }

  async change(batch: Batch, viewing: Viewing): Promise<void> {
    batch.change(viewing);
    await this.#update(batch);
  }

  async addResult(
    batch: Batch,
    index: number,
    result: RowResult,
    trace: RowTrace | undefined,
  ): Promise<void> {
    const { id } = batch.record;
    const put = (): Promise<void> => this.#store.putResult(id, index, result);
    await this.#saving(batch, () => put().catch(() => this.#store.dropTraces(id).then(put)));
    if (trace) {
      await this.#store.putTrace(id, index, trace).catch(() => {
        this.#traces = [...this.#traces, { id, index, trace }].slice(-TRACES_IN_MEMORY);
      });
    }
    // Last, so that whatever is on screen is there after a reload.
    batch.add(index, result);
  }

  async trace({ record: { id } }: Batch, index: number): Promise<RowTrace | undefined> {
    const held = this.#traces.find((entry) => entry.id === id && entry.index === index);
    return held?.trace ?? this.#store.trace(id, index).catch(() => undefined);
  }

  async delete({ id }: BatchRecord): Promise<void> {
    this.records = this.records.filter((record) => record.id !== id);
    this.unsaved = this.unsaved.filter(({ batch }) => batch.record.id !== id);
    await this.#store.delete(id).catch(() => undefined);
    if (this.open?.record.id !== id) return;
    this.open = undefined;
    if (this.records.length > 0) await this.switchTo(this.records[0]);
  }

  async #add(
    about: Pick<BatchRecord, 'fileName' | 'expected' | 'job'>,
    sheet: Sheet,
    plan?: BatchPlan,
  ): Promise<Batch> {
    const record = { ...about, id: randomId(), createdAt: Date.now(), openedAt: Date.now() };
    const batch = new Batch(record, sheet, plan);
    await this.#saving(batch, () => this.#store.add(record, sheet.bytes));
    this.records = [record, ...this.records];
    return (this.open = batch);
  }

  async #read(record: BatchRecord): Promise<Batch> {
    const stored = await this.#store.read(record.id);
    const sheet = await readSheet(new Blob([stored.file]));
    const results: RowResult[] = [];
    for (const { index, result } of stored.results) results[index] = { ...result, input: sheet.rows[index] };
    // A setting that is newer than the batch has its default.
    const job = record.job && { ...record.job, settings: { ...defaultSettings, ...record.job.settings } };
    return new Batch({ ...record, job }, sheet, job && (await planOf(job, sheet.columns)), results);
  }

  async #update(batch: Batch): Promise<void> {
    const { record } = batch;
    this.records = this.records.map((listed) => (listed.id === record.id ? record : listed));
    await this.#saving(batch, () => this.#store.update(record));
  }

  async #opening(name: string, open: () => Promise<unknown>): Promise<void> {
    this.refusal = undefined;
    this.reading = name;
    await open().catch((error: unknown) => (this.refusal = `${name} was not opened. ${sentenceOf(error)}`));
    this.reading = undefined;
  }

  async #saving(batch: Batch, save: () => Promise<void>): Promise<void> {
    await save().catch((error: unknown) => {
      if (this.unsaved.some((entry) => entry.batch === batch)) return;
      const reasons: Record<string, string> = {
        QuotaExceededError: 'The browser’s storage is full.',
        VersionError: 'A newer Bridle has stored batches here.',
      };
      const reason = reasons[(error as Error | null)?.name ?? ''] ?? sentenceOf(error);
      this.unsaved = [...this.unsaved, { batch, reason }];
    });
  }
}

function sentenceOf(error: unknown): string {
  return messageOf(error).replace(/(?<![.?])$/, '.');
}
