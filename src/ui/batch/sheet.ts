import type { Row } from '../../engine/batch/batch.ts';
import { readTable } from '../../engine/batch/read/read-table.ts';
import { formatBytes } from '../../hub/format-bytes.ts';

/** The page holds every row in memory. */
export const MAX_SHEET = { bytes: 50e6, rows: 100_000 };

/** A file of rows, read whole. */
export interface Sheet {
  bytes: ArrayBuffer;
  columns: readonly string[];
  rows: Row[];
  separator?: string;
}

function tooLarge(limit: string): Error {
  return new Error(`It is over the page's limit of ${limit}. The command \`bridle run --input\` has none.`);
}

/** Rejects with a message that names the fault. */
export async function readSheet(file: Blob): Promise<Sheet> {
  if (file.size > MAX_SHEET.bytes) throw tooLarge(formatBytes(MAX_SHEET.bytes));
  // A copy, since the file on the disk may change while the batch runs.
  const bytes = await file.arrayBuffer();
  const table = await readTable(new Blob([bytes]));
  if (table.count > MAX_SHEET.rows) throw tooLarge(`${MAX_SHEET.rows.toLocaleString('en')} rows`);
  const rows: Row[] = [];
  for await (const row of table) rows.push(row);
  return { bytes, columns: table.columns, rows, separator: table.separator };
}
