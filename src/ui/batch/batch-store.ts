import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { RowResult } from '../../engine/batch/batch.ts';
import type { Expected } from '../../engine/batch/score/scorer.ts';
import type { Labels } from '../check/labels.ts';
import type { Reply } from '../run/reply.ts';
import type { RunSpec } from '../run/run-spec.ts';

const NAME = 'bridle-batches';
/** A page that meets a later version leaves it untouched, and stores nothing. */
const VERSION = 1;

/** What every row of a batch is asked, and of which model. */
export interface BatchJob extends Pick<RunSpec, 'question' | 'settings'> {
  model: string;
  /** The settings had no seed, so one was drawn. */
  isSeedDrawn: boolean;
  /** The constraint's labels, if each row's answer is chosen among them and not written. */
  choices?: Labels;
}

export interface BatchRecord {
  id: string;
  fileName: string;
  createdAt: number;
  openedAt: number;
  /** Absent until it is run, and fixed from then on, so that all of its results answer one question. */
  job?: BatchJob;
  /** Null if the user wants no score. If it is absent, the columns' names decide. */
  expected?: Expected | null;
  /** Whether its choices are shown calibrated. They are stored as the model gave them. */
  calibrates?: boolean;
}

/** What the token view needs of a row. It is large, so it is read only when the row is opened. */
export interface RowTrace {
  reply: Reply;
  /** The token limit that was asked for, unless the context left less room. */
  maxTokens?: number;
}

type RowKey = [batchId: string, index: number];

interface Tables extends DBSchema {
  batches: { key: string; value: BatchRecord };
  files: { key: string; value: ArrayBuffer };
  /** A row's input is in the file already. */
  results: {
    key: RowKey;
    value: { index: number; result: Omit<RowResult, 'input'> & { input?: undefined } };
  };
  traces: { key: RowKey; value: RowTrace };
}

const rowsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** The batches in this browser's IndexedDB. Any method rejects with what the storage throws. */
export class BatchStore {
  #opening: Promise<IDBPDatabase<Tables>> | undefined;

  /** The one that was opened last comes first. */
  async list(): Promise<BatchRecord[]> {
    return (await (await this.#open()).getAll('batches')).sort((a, b) => b.openedAt - a.openedAt);
  }

  async add(record: BatchRecord, file: ArrayBuffer): Promise<void> {
    const change = (await this.#open()).transaction(['batches', 'files'], 'readwrite');
    await Promise.all([
      change.objectStore('batches').put(record, record.id),
      change.objectStore('files').put(file, record.id),
      change.done,
    ]);
  }

  async update(record: BatchRecord): Promise<void> {
    await this.#put('batches', record.id, record.id, record);
  }

  async read(id: string): Promise<{ file: ArrayBuffer; results: Tables['results']['value'][] }> {
    const database = await this.#open();
    const file = await database.get('files', id);
    if (!file) throw new Error('Another tab has deleted it');
    return { file, results: await database.getAll('results', rowsOf(id)) };
  }

  async putResult(id: string, index: number, result: RowResult): Promise<void> {
    await this.#put('results', id, [id, index], { index, result: { ...result, input: undefined } });
  }

  async putTrace(id: string, index: number, trace: RowTrace): Promise<void> {
    await this.#put('traces', id, [id, index], trace);
  }

  async trace(id: string, index: number): Promise<RowTrace | undefined> {
    return (await this.#open()).get('traces', [id, index]);
  }

  /** Makes room for results, which matter more. */
  async dropTraces(id: string): Promise<void> {
    await (await this.#open()).delete('traces', rowsOf(id));
  }

  async delete(id: string): Promise<void> {
    const change = (await this.#open()).transaction(['batches', 'files', 'results', 'traces'], 'readwrite');
    await Promise.all([
      change.objectStore('batches').delete(id),
      change.objectStore('files').delete(id),
      change.objectStore('results').delete(rowsOf(id)),
      change.objectStore('traces').delete(rowsOf(id)),
      change.done,
    ]);
  }

  /** Refuses if the batch is not stored, or its rows would stay behind where nothing lists them. */
  async #put<Name extends 'batches' | 'results' | 'traces'>(
    table: Name,
    id: string,
    key: Tables[Name]['key'],
    value: Tables[Name]['value'],
  ): Promise<void> {
    const change = (await this.#open()).transaction(['batches', 'results', 'traces'], 'readwrite');
    const write = async (): Promise<void> => {
      if (!(await change.objectStore('batches').getKey(id))) throw new Error('It is not in the storage');
      await change.objectStore(table).put(value, key);
    };
    await Promise.all([write(), change.done]);
  }

  async #open(): Promise<IDBPDatabase<Tables>> {
    return (this.#opening ??= openDB<Tables>(NAME, VERSION, {
      upgrade(database) {
        for (const table of ['batches', 'files', 'results', 'traces'] as const)
          database.createObjectStore(table);
      },
      // A newer page in another tab is waiting to upgrade it.
      blocking: () => void this.#opening?.then((database) => database.close()),
    }));
  }
}
