import { resultColumns, type ResultColumn } from '../../engine/batch/results-csv.ts';
import type { Batch } from './batch.svelte.ts';
import { columnsOf } from './expected.ts';

/** Of each group. The download has them all. */
const MAX_COLUMNS = 40;
/** The least widths, in pixels. Spare room is shared in proportion. */
const WIDTHS = { input: 140, answer: 100, label: 76, confidence: 88 };

export interface ShownColumns {
  /** Those that the prompt names, or before a run all of the file's. */
  inputs: string[];
  answers: ResultColumn[];
  expected: string[];
  /** One for each column, in the table's order. */
  headings: { name: string; title: string; widthPx: number }[];
}

export function shownColumnsOf({ sheet, plan, expected: wanted }: Batch): ShownColumns {
  const inputs = (plan?.columns ?? sheet.columns).slice(0, MAX_COLUMNS);
  const headings = inputs.map((name) => ({ name, title: name, widthPx: WIDTHS.input }));
  if (!plan) return { inputs, answers: [], expected: [], headings };

  const { shape } = plan;
  const answers = resultColumns([], shape)
    .filter(({ name, pointer }) => pointer !== undefined || name.startsWith('calls'))
    .slice(0, MAX_COLUMNS);
  const expected = columnsOf(wanted).slice(0, MAX_COLUMNS);
  headings.push(
    ...answers.map(({ name, pointer }) => {
      const isLabel = shape.isLabel(pointer ? name : undefined);
      return { name, title: name, widthPx: isLabel ? WIDTHS.label : WIDTHS.answer };
    }),
    ...expected.map((name) => ({ name, title: `Expected: ${name}`, widthPx: WIDTHS.label })),
    { name: 'Confidence', title: 'That of the least sure field', widthPx: WIDTHS.confidence },
  );
  return { inputs, answers, expected, headings };
}
