import { extname } from 'node:path';
import type { RowResult } from '../../../engine/batch/batch.ts';
import type { BatchPlan } from '../../../engine/batch/plan.ts';
import type { Table } from '../../../engine/batch/read/read-table.ts';
import { csvHeader, csvLine, resultColumns } from '../../../engine/batch/results-csv.ts';
import { writeExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
import { usageFailure } from '../../command/failure.ts';

export interface OutputFormat {
  header: string;
  line(result: RowResult): string;
}

/** CSV keeps the input's separator if that is a semicolon, as the user's spreadsheet then expects one. */
export function formatOf(path: string, { columns, separator }: Table, { shape }: BatchPlan): OutputFormat {
  const extension = extname(path).toLowerCase();
  if (/^\.(xlsx?|ods|numbers|parquet)$/.test(extension)) {
    throw usageFailure(`--output writes .jsonl, .csv and .tsv files, but not ${extension}.`);
  }
  if (extension !== '.csv' && extension !== '.tsv')
    return { header: '', line: (result) => `${writeExactJson(result)}\n` };
  const between = extension === '.tsv' ? '\t' : separator === ';' ? ';' : ',';
  const written = resultColumns(columns, shape);
  return { header: csvHeader(written, between), line: (result) => csvLine(written, result, between) };
}
