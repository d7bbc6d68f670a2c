import { invalidRequest } from '../../../request/wording.ts';
import type { Row } from '../batch.ts';
import { csvRows, separatorOf } from './csv.ts';
import { jsonLinesRows } from './json-lines.ts';
import { piecesOf, type Bytes } from './text.ts';

/** As many as Excel has. */
const MAX_COLUMNS = 16_384;

/** The rows of a file that has been checked. Each loop over them reads the file again, so none is held in memory. */
export interface Table extends AsyncIterable<Row> {
  readonly columns: readonly string[];
  readonly count: number;
  /** Of a CSV file with more than one column. */
  readonly separator?: string;
}

/** Reads CSV or JSON Lines to its end, so that a fault on any line is found before the first row runs. */
export async function readTable(file: Bytes): Promise<Table> {
  const { value: start = '' } = await piecesOf(file).next();
  const isJson = /^\s*(\{\s*["}]|\[\s*[{["])/.test(start);
  const separator = isJson ? undefined : separatorOf(start);
  const rows = (): AsyncGenerator<Row> =>
    isJson ? jsonLinesRows(piecesOf(file)) : csvRows(piecesOf(file), separator);

  const columns = new Set<string>();
  let count = 0;
  for await (const row of rows()) {
    count++;
    for (const name of Object.keys(row)) columns.add(name);
    if (columns.size > MAX_COLUMNS) {
      throw invalidRequest(`This file is over the limit of ${MAX_COLUMNS.toLocaleString('en')} columns.`);
    }
  }
  if (count === 0) {
    throw invalidRequest(
      'This file has no rows. In CSV, the first row names the columns, and the rows follow it.',
    );
  }
  return { columns: [...columns], count, separator, [Symbol.asyncIterator]: rows };
}
