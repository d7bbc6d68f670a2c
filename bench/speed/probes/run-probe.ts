import { execFileSync } from 'node:child_process';
import { TOKENIZER_FILE } from '../peers.ts';
import type { Case } from '../workload.ts';

/** Runs a bundled probe in a fresh process that can force a collection, and gives the JSON that it prints. */
export function runProbe(script: string, args: number[] = [], cases?: Case[]): unknown {
  const command = ['--expose-gc', script, TOKENIZER_FILE, ...args.map(String)];
  return JSON.parse(
    execFileSync(process.execPath, command, { input: JSON.stringify(cases), encoding: 'utf8' }),
  );
}
