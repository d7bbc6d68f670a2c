import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { replay, type Engine } from '../replay.ts';
import type { Case, Progress } from '../workload.ts';

// The child's side of run-process.ts: cases on standard input, and a line of JSON out for each.

export const readCases = (): Promise<Case[]> => json(process.stdin) as Promise<Case[]>;

export const readTokenizerText = (): string => readFileSync(process.argv[2], 'utf8');

/** Waits until the line is out, or a case that hangs would hold back the one before it. */
export const report = (progress: Progress): Promise<void> =>
  new Promise((resolve) => process.stdout.write(`${JSON.stringify(progress)}\n`, () => resolve()));

export async function serve(engine: Engine): Promise<void> {
  await replay(engine, readTokenizerText(), await readCases(), report);
}
