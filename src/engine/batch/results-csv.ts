import Papa from 'papaparse';
import { pointerOf } from '../../grammar/frontends/json-schema/document/pointer.ts';
import type { AnswerShape } from './answer-shape.ts';
import type { RowResult } from './batch.ts';
import { cellText, memberOf } from './columns.ts';

/** What a spreadsheet may run, in ASCII or full width and after any blank. A negative number is only a number. */
const FORMULA = /^(?!-\d+([.,]\d+)*(e[+-]?\d+)?$)([\t\r\n]|[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠])/iu;

export interface ResultColumn {
  name: string;
  /** The JSON pointer of the part of the answer that it shows, if it shows one. */
  pointer?: string;
  cell(result: RowResult): string;
}

/** The columns of a table of results: the input's, then the answer's, then how far to trust it. */
export function resultColumns(inputs: readonly string[], { keys, hasTools }: AnswerShape): ResultColumn[] {
  const answers: ResultColumn[] = keys?.map((key) => ({
    name: key,
    pointer: pointerOf([key]),
    cell: ({ value }) => cellText(memberOf(value, key)),
  })) ?? [{ name: 'value', pointer: '', cell: ({ value }) => cellText(value) }];
  if (hasTools) answers.push({ name: 'calls', cell: ({ toolCalls }) => cellText(toolCalls) });

  const taken = new Set<string>();
  return [
    ...inputs.map((name) => ({ name, cell: ({ input }: RowResult) => cellText(memberOf(input, name)) })),
    ...answers,
    { name: 'status', cell: ({ status }: RowResult) => status },
    { name: 'confidence', cell: ({ confidence }: RowResult) => confidence?.toFixed(4) ?? '' },
    { name: 'note', cell: noteOf },
  ].map((column) => {
    let { name } = column;
    while (taken.has(name)) name += ' (result)';
    taken.add(name);
    return { ...column, name };
  });
}

/** Why a row is not 'ok', in words. */
export function noteOf({ status, value, text, overruled, error }: RowResult): string {
  const notes = overruled.map(
    ({ pointer, wanted }) => `The model meant ${JSON.stringify(wanted)}${pointer && ` at ${pointer}`}.`,
  );
  if (status === 'cut_off') notes.unshift('The answer was cut off by a limit.');
  if (error) notes.unshift(error.message);
  if (value === undefined && text) notes.push(`The model wrote: ${text}`);
  return notes.join(' ');
}

/** The first line of a CSV file. Without the byte-order mark, Excel would not read it as UTF-8. */
export function csvHeader(columns: readonly ResultColumn[], separator?: string): string {
  const names = columns.map(({ name }) => name);
  return `\uFEFF${lineOf(names, separator)}`;
}

export function csvLine(columns: readonly ResultColumn[], result: RowResult, separator?: string): string {
  const cells = columns.map(({ cell }) => cell(result));
  return lineOf(cells, separator);
}

function lineOf(cells: string[], delimiter = ','): string {
  // A spreadsheet may split at the other separators too.
  const quotes = (cell: string): boolean => /[,;\t]/.test(cell);
  return `${Papa.unparse([cells], { delimiter, quotes, escapeFormulae: FORMULA })}\r\n`;
}
