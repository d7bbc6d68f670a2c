import type { EngineName, Runs } from './runners.ts';
import { mean, median, quantile } from './statistics.ts';
import type { CaseTimes } from './workload.ts';

/** In microseconds. */
export interface Summary {
  mean: number;
  p99: number;
  firstInstanceMean: number;
  firstInstanceP99: number;
  laterInstanceMean: number;
  laterInstanceP99: number;
  firstMaskMedian: number;
}

export interface Comparison {
  caseCount: number;
  tokenCount: number;
  summaries: Map<EngineName, Summary>;
}

function summarise(cases: CaseTimes[]): Summary {
  const first = cases.flatMap(({ instances }) => instances[0]);
  const later = cases.flatMap(({ instances }) => instances.slice(1).flat());
  const all = first.concat(later);
  return {
    mean: mean(all),
    p99: quantile(all, 0.99),
    firstInstanceMean: mean(first),
    firstInstanceP99: quantile(first, 0.99),
    laterInstanceMean: mean(later),
    laterInstanceP99: quantile(later, 0.99),
    firstMaskMedian: median(cases.map(({ firstMask }) => firstMask)),
  };
}

/** Summarises each run over the cases that all of them finished. */
export function compare(runs: Runs): Comparison {
  const finishedByAll = (_: unknown, index: number): boolean =>
    [...runs.values()].every(({ outcomes }) => typeof outcomes[index] === 'object');
  const common = [...runs].map(
    ([engine, { outcomes }]) => [engine, outcomes.filter(finishedByAll) as CaseTimes[]] as const,
  );
  const [[, cases]] = common;
  return {
    caseCount: cases.length,
    tokenCount: cases.flatMap(({ instances }) => instances.flat()).length,
    summaries: new Map(common.map(([engine, times]) => [engine, summarise(times)])),
  };
}
