import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { replay, type Engine } from '../replay.ts';
import type { Case } from '../workload.ts';

/** The child's side of run-process.ts: cases on standard input, and a line of JSON out for each. */
export async function serve(engine: Engine): Promise<void> {
  const cases = (await json(process.stdin)) as Case[];
  await replay(
    engine,
    readFileSync(process.argv[2], 'utf8'),
    cases,
    // Waits until the line is out, or a case that hangs would hold back the one before it.
    (progress) =>
      new Promise((resolve) => process.stdout.write(`${JSON.stringify(progress)}\n`, () => resolve())),
  );
}
