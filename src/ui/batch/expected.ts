import type { AnswerShape } from '../../engine/batch/answer-shape.ts';
import type { Row } from '../../engine/batch/batch.ts';
import type { Expected } from '../../engine/batch/score/scorer.ts';
import { keyOf, wantedBy } from '../../engine/batch/score/compare.ts';

const USUAL_NAME = /^(expected|label|answer|gold|target)([ _-]|$)/i;

/** Each key of the answer that a column is named after, with that column. */
export function namesakesOf(columns: readonly string[], { keys = [] }: AnswerShape): Record<string, string> {
  return Object.fromEntries(
    keys.flatMap((key) => {
      const column = columns.find((name) =>
        [key, `expected ${key}`, `expected_${key}`].map(keyOf).includes(keyOf(name)),
      );
      return column === undefined ? [] : [[key, column]];
    }),
  );
}

/** `columns` are those that the prompt leaves out: one that the model sees is no test of it. */
export function guessExpected(columns: readonly string[], shape: AnswerShape, sample: Row): Expected | null {
  const namesakes = namesakesOf(columns, shape);
  if (Object.keys(namesakes).length > 0) return namesakes;
  const column = columns.find((name) => USUAL_NAME.test(name));
  if (column === undefined) return null;
  const labelKeys = shape.keys?.filter((key) => shape.isLabel(key)) ?? [];
  const isOfLabel = labelKeys.length === 1 && typeof wantedBy(sample[column]) !== 'object';
  return isOfLabel ? { [labelKeys[0]]: column } : column;
}

export function columnsOf(expected: Expected | null): string[] {
  return typeof expected === 'string' ? [expected] : [...new Set(Object.values(expected ?? {}))];
}
