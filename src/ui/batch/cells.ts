import type { RowResult } from '../../engine/batch/batch.ts';
import { noteOf, type ResultColumn } from '../../engine/batch/results-csv.ts';
import type { TextMark } from '../run/marks/pieces.ts';
import { confidenceOf, SURE_FROM, wishOf } from '../run/marks/reports.ts';

/** The reasons to look at a row. */
export const FLAGS = ['failed', 'cut off', 'overruled', 'unsure', 'wrong'] as const;
export type Flag = (typeof FLAGS)[number];

const isWithin = (inner: string, outer: string): boolean => `${inner}/`.startsWith(`${outer}/`);

/** A choice is one field: the whole answer. */
function fieldsIn({
  fields = {},
  probabilities,
  confidence = 0,
}: RowResult): [string, { confidence: number }][] {
  return probabilities ? [['', { confidence }]] : Object.entries(fields);
}

/** `isRight` is undefined for a row that is not scored. */
export function flagsOf(result: RowResult, isRight: boolean | undefined): Flag[] {
  const { status, overruled } = result;
  // An overruled value has a low confidence too, and is flagged for what it is.
  const isUnsure = fieldsIn(result).some(
    ([field, { confidence }]) =>
      confidence < SURE_FROM && !overruled.some(({ pointer }) => isWithin(pointer, field)),
  );
  const holds: Record<Flag, boolean> = {
    failed: status === 'failed',
    'cut off': status === 'cut_off',
    overruled: overruled.length > 0,
    unsure: isUnsure,
    wrong: isRight === false,
  };
  return FLAGS.filter((flag) => holds[flag]);
}

/** How a cell of the answer is marked, by the worst of the fields in it. A column with no pointer holds the calls. */
export function markOf(result: RowResult, { pointer }: ResultColumn): Pick<TextMark, 'look' | 'title'> {
  const overruled = result.overruled.filter((entry) =>
    pointer === undefined
      ? entry.call !== undefined
      : entry.call === undefined && (isWithin(entry.pointer, pointer) || isWithin(pointer, entry.pointer)),
  );
  if (overruled.length > 0)
    return { look: 'overruled', title: `Overruled: ${overruled.map(wishOf).join('; ')}` };
  const confidence = fieldsIn(result)
    .filter(([field]) => pointer !== undefined && isWithin(field, pointer))
    .reduce((least, [, report]) => Math.min(least, report.confidence), Infinity);
  if (confidence === Infinity) return { look: 'plain', title: noteOf(result) };
  return {
    look: confidence < SURE_FROM ? 'unsure' : 'plain',
    title: `Confidence: ${confidenceOf(confidence)}`,
  };
}
