import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { PYTHON, TOKENIZER_FOLDER } from './peers.ts';
import { END_TOKEN, type Case, type Run } from './workload.ts';

export function runLlguidance(cases: Case[]): Run {
  const args = [
    join(import.meta.dirname, 'run_llguidance.py'),
    join(TOKENIZER_FOLDER, 'tokenizer.json'),
    `${END_TOKEN}`,
  ];
  return JSON.parse(
    execFileSync(PYTHON, args, { input: JSON.stringify(cases), maxBuffer: 2 ** 30 }).toString(),
  ) as Run;
}
