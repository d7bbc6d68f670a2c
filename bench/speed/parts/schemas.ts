import { printComparison } from '../report.ts';
import { runEach, runEngine, type EngineName, type Runs } from '../runners.ts';
import { figure } from '../table.ts';
import type { Case } from '../workload.ts';

/** XGrammar takes seconds to compile some schemas, so it gets only the first `xgrammarCount`. */
export async function measureSchemas(
  schemas: Case[],
  engines: EngineName[],
  xgrammarCount: number,
): Promise<Runs[]> {
  const runs = await runEach(engines, schemas);
  printComparison(`${figure(schemas.length)} schemas`, runs);
  if (xgrammarCount === 0) return [runs];

  // The others began with these schemas in a fresh process too, so their times need no second run.
  const prefix = schemas.slice(0, xgrammarCount);
  const prefixRuns: Runs = new Map();
  for (const [engine, run] of runs)
    prefixRuns.set(engine, { ...run, outcomes: run.outcomes.slice(0, prefix.length) });
  prefixRuns.set('XGrammar', await runEngine('XGrammar', prefix));
  printComparison(`The first ${figure(prefix.length)} of those schemas`, prefixRuns);
  return [runs, prefixRuns];
}
