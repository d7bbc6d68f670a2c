import type { Runs } from './runners.ts';
import { compare, type Summary } from './summary.ts';
import { figure, printTable, times } from './table.ts';
import { FAILURES } from './workload.ts';

const MEASURES: Record<keyof Summary, string> = {
  mean: 'mask mean',
  p99: 'mask p99',
  firstInstanceMean: 'first instances, mean',
  firstInstanceP99: 'first instances, p99',
  laterInstanceMean: 'later instances, mean',
  laterInstanceP99: 'later instances, p99',
  firstMaskMedian: 'text to first mask, median',
};

const MAX_NAMED_CASES = 6;

/** Names the cases that the times leave out, for they may be an engine's slowest. */
export function printFailures(runs: Runs): void {
  const lines = [...runs].flatMap(([engine, { ids, outcomes }]) =>
    FAILURES.flatMap((failure) => {
      const failed = ids.filter((_, index) => outcomes[index] === failure);
      const more = failed.length > MAX_NAMED_CASES ? `, and ${failed.length - MAX_NAMED_CASES} more` : '';
      return failed.length > 0
        ? `- ${engine} ${failure}: ${failed.slice(0, MAX_NAMED_CASES).join(', ')}${more}`
        : [];
    }),
  );
  if (lines.length > 0) console.log(`\n${lines.join('\n')}`);
}

/** Prints the engines side by side, each with its ratio to llguidance. */
export function printComparison(title: string, runs: Runs): void {
  const { caseCount, tokenCount, summaries } = compare(runs);
  const baseline = summaries.get('llguidance');
  const measureRows = (Object.keys(MEASURES) as (keyof Summary)[]).map((key) => [
    `${MEASURES[key]} (µs)`,
    ...[...summaries.values()].map((summary) =>
      baseline && summary !== baseline
        ? `${figure(summary[key])} (${times(summary[key] / baseline[key])})`
        : summary[key],
    ),
  ]);
  const failureRows = FAILURES.map((failure) => [
    `cases ${failure}`,
    ...[...runs.values()].map(({ outcomes }) => outcomes.filter((outcome) => outcome === failure).length),
  ]);
  printTable(
    `${title}. Finished by every engine, and timed: ${figure(caseCount)}, with ${figure(tokenCount)} tokens.`,
    ['', ...runs.keys()],
    [
      ...measureRows,
      [
        'vocabulary from text, with any warming up (ms)',
        ...[...runs.values()].map(({ setUp }) => setUp / 1000),
      ],
      ...failureRows,
    ],
  );
  printFailures(runs);
}
