import * as v from 'valibot';
import { anObject, aString, listOf, openObject, validate } from '../../../request/validate.ts';
import type { BatchRequest, RowResult } from '../batch.ts';
import { BatchPlan } from '../plan.ts';
import { Scorer, type Expected, type Score } from './scorer.ts';

const aCall = openObject({
  results: listOf(openObject({ input: anObject })),
  expected: v.union(
    [aString, v.record(aString, aString)],
    "a column's name, or an object with one for each key",
  ),
});

/** Compares the results of `request` with the answers that their rows expect. */
export function scoreBatch<Value, Input>(
  results: readonly RowResult<Value>[],
  request: BatchRequest<Value, Input>,
  expected: Expected,
): Score {
  validate(aCall, { results, expected });
  if (results.length === 0) return { scored: 0, right: 0, accuracy: 0 };
  const columns = [...new Set(results.flatMap(({ input }) => Object.keys(input)))];
  const scorer = new Scorer(expected, columns, new BatchPlan(request, columns).shape);
  for (const result of results) scorer.add(result);
  return scorer.score;
}
