import { join } from 'node:path';
import { bundle } from './bundle.ts';
import { PYTHON, TOKENIZER_FILE } from './peers.ts';
import { runProcess } from './run-process.ts';
import { END_TOKEN, type Case, type Run } from './workload.ts';

export const RUNNERS = {
  Bridle: async (cases) =>
    runProcess([process.execPath, await bundle('engines/bridle-process.ts'), TOKENIZER_FILE], cases),
  llguidance: (cases) =>
    runProcess(
      [PYTHON, join(import.meta.dirname, 'engines', 'run_llguidance.py'), TOKENIZER_FILE, `${END_TOKEN}`],
      cases,
    ),
} satisfies Record<string, (cases: Case[]) => Promise<Run>>;

export type EngineName = keyof typeof RUNNERS;
export type Runs = Map<EngineName, Run>;

/** One after another, so that none slows the others. */
export async function runEach(engines: EngineName[], cases: Case[]): Promise<Runs> {
  const runs: Runs = new Map();
  for (const engine of engines) runs.set(engine, await RUNNERS[engine](cases));
  return runs;
}
