import { printFailures } from '../report.ts';
import { runEach } from '../runners.ts';
import { compare } from '../summary.ts';
import { figure, printTable } from '../table.ts';
import type { Case } from '../workload.ts';

export async function measureSampling(schemas: Case[]): Promise<void> {
  const runs = await runEach(['Bridle, sampling'], schemas);
  const { caseCount, tokenCount, summaries } = compare(runs);
  const [summary] = summaries.values();
  printTable(
    `Mask, sample and accept, with the default sampler on synthetic logits: ${figure(caseCount)} schemas, ${figure(tokenCount)} tokens.`,
    ['', 'mean (µs)', 'p99 (µs)'],
    [
      ['all instances', summary.mean, summary.p99],
      ['first instances', summary.firstInstanceMean, summary.firstInstanceP99],
      ['later instances', summary.laterInstanceMean, summary.laterInstanceP99],
    ],
  );
  printFailures(runs);
}
