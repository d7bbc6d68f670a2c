import type { CaseTimes, Run } from './workload.ts';

/** In microseconds. */
export interface Summary {
  mean: number;
  p99: number;
  firstInstanceMean: number;
  laterInstanceMean: number;
  firstMaskMedian: number;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const quantile = (values: number[], share: number): number =>
  Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];

/** Summarises each run over the cases that all of them finished. */
export function summarise(runs: Run[]): { caseCount: number; tokenCount: number; summaries: Summary[] } {
  const common = runs.map(
    ({ cases }) => cases.filter((_, index) => runs.every((run) => run.cases[index])) as CaseTimes[],
  );
  const summaries = common.map((cases) => {
    const all = cases.flatMap(({ instances }) => instances.flat());
    return {
      mean: mean(all),
      p99: quantile(all, 0.99),
      firstInstanceMean: mean(cases.flatMap(({ instances }) => instances[0])),
      laterInstanceMean: mean(cases.flatMap(({ instances }) => instances.slice(1).flat())),
      firstMaskMedian: quantile(
        cases.map(({ firstMask }) => firstMask),
        0.5,
      ),
    };
  });
  return {
    caseCount: common[0].length,
    tokenCount: common[0].flatMap(({ instances }) => instances.flat()).length,
    summaries,
  };
}
