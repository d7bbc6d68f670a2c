import { invalidRequest } from '../../request/wording.ts';
import type { Table } from './read/read-table.ts';

export type { BatchRequest, RowResult } from './batch.ts';
export { scoreBatch } from './score/score-batch.ts';
export type { Score as BatchScore } from './score/scorer.ts';
export { runBatch } from './run-batch.ts';

/** Reads a CSV or JSON Lines file, or its text. Rejects with the number of the first faulty line, if it has one. */
export async function readRows(file: Blob | string): Promise<Table> {
  if (typeof file !== 'string' && !(file instanceof Blob)) {
    throw invalidRequest('"file" must be a Blob, a File or the text of one.');
  }
  // Loaded only now, so that a page with no batches does not pay for the CSV reader.
  return (await import('./read/read-table.ts')).readTable(typeof file === 'string' ? new Blob([file]) : file);
}
