import Papa from 'papaparse';
import type { Row } from '../batch.ts';
import { countLineBreaks, faultAt, MAX_ROW_LENGTH } from './text.ts';

/** Where several fit, the first wins: names and cells hold commas far more often than tabs. */
const SEPARATORS = ['\t', ';', ',', '|'];
/** No text holds it, so each line is one cell. */
const NO_SEPARATOR = '\0';
const SEPARATOR_LINE = /^"?sep=([^"\n])"?\1*\n/i;
const SAMPLE_ROWS = 20;

interface CsvRecord {
  cells: string[];
  line: number;
}

const isBlank = (cell: string): boolean => cell.trim() === '';

/** The separator that Excel's `sep=` line names, or else the one that splits the first rows as it splits the header. */
export function separatorOf(start: string): string | undefined {
  const declared = SEPARATOR_LINE.exec(start)?.[1];
  if (declared) return declared;
  const text = start.replace(/^[\s,;|]*\n/, '');
  const trials = SEPARATORS.map((delimiter) => {
    const options = { delimiter, newline: '\n', preview: SAMPLE_ROWS, skipEmptyLines: 'greedy' } as const;
    const [header = [], ...rows] = Papa.parse<string[]>(text, options).data;
    const fits = rows.filter(({ length }) => length === header.length).length;
    return { delimiter, width: header.length, fits };
  });
  return trials.filter(({ width }) => width > 1).sort((a, b) => b.fits - a.fits)[0]?.delimiter;
}

/** The records that are not blank. */
async function* recordsOf(pieces: AsyncIterable<string>, delimiter: string): AsyncGenerator<CsvRecord> {
  let unread = '';
  let line = 1;

  function* take(hasMore: boolean): Generator<CsvRecord> {
    const parser = new Papa.Parser({ delimiter, newline: '\n' });
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(unread, 0, hasMore);
    unread = unread.slice(meta.cursor);
    for (const [index, cells] of data.entries()) {
      if (errors[0]?.row === index) throw quoteFault(line);
      if (!cells.every(isBlank)) yield { cells, line };
      line += 1 + countLineBreaks(cells.join(''));
    }
    if (unread.length > MAX_ROW_LENGTH) {
      const limit = MAX_ROW_LENGTH.toLocaleString('en');
      throw faultAt(line, `This row is over the limit of ${limit} characters. Is a quote left open?`);
    }
  }

  for await (const piece of pieces) {
    unread += piece;
    if (line === 1 && SEPARATOR_LINE.test(unread)) unread = unread.replace(SEPARATOR_LINE, '\n');
    yield* take(true);
  }
  unread += '\n';
  yield* take(false);
}

function quoteFault(line: number): Error {
  return faultAt(
    line,
    'A cell starts with a quote, but does not end with one. Inside a quoted cell, write a quote twice ("").',
  );
}

function namesOf({ cells, line }: CsvRecord): string[] {
  const names = cells.map((cell) => cell.trim());
  const seen = new Set<string>();
  for (const name of names.filter(Boolean)) {
    if (seen.has(name.normalize())) {
      throw faultAt(line, `Two columns are named "${name}". The first row must give each its own name.`);
    }
    seen.add(name.normalize());
  }
  return names;
}

/** A column with no name is dropped if it is empty too, as spreadsheets add such columns. */
export async function* csvRows(pieces: AsyncIterable<string>, separator = NO_SEPARATOR): AsyncGenerator<Row> {
  let names: string[] | undefined;
  let width = 0;
  let isSpaced = false;
  for await (const record of recordsOf(pieces, separator)) {
    if (!names) {
      names = namesOf(record);
      width = names.findLastIndex(Boolean) + 1;
      // A file typed as `a, b` has that space after every separator, and it is no part of a cell.
      isSpaced = record.cells.slice(1, width).every((cell) => cell.startsWith(' '));
      continue;
    }
    const { line } = record;
    const cells = record.cells.map((cell, index) => (isSpaced && index > 0 ? cell.replace(/^ /, '') : cell));
    const stray = cells.findIndex((cell, index) => !names?.[index] && !isBlank(cell));
    if (cells.length < width || stray >= names.length) {
      const count = `This row has ${cells.length} ${cells.length === 1 ? 'cell' : 'cells'}`;
      const advice = `Put a cell in quotes if it holds ${JSON.stringify(separator)} or a line break.`;
      throw faultAt(line, `${count}, but the first row names ${names.length} columns. ${advice}`);
    }
    if (stray >= 0) {
      throw faultAt(
        line,
        `Column ${stray + 1} has a value here, but no name. The first row must name every column, with no title above it.`,
      );
    }
    yield Object.fromEntries(names.flatMap((name, index) => (name ? [[name, cells[index]]] : [])));
  }
}
