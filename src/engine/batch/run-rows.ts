import { EngineError } from '../../request/engine-error.ts';
import type { Row, RowResult } from './batch.ts';
import type { BatchPlan } from './plan.ts';
import { runRow, type Answerer } from './run-row.ts';

/** How many answers may wait behind a slow row, for each request that runs at once. */
const ROWS_AHEAD = 8;
/** After this many failures of the model in a row, it is the model that is at fault. */
const MAX_MODEL_FAILURES = 10;

export type Rows = Iterable<Row> | AsyncIterable<Row>;

interface RunOptions {
  parallel?: number;
  signal?: AbortSignal;
  /** Words a row's error for the surface that shows it. */
  describe?: (error: Error) => string;
}

/** Yields a result for each row, in order and not calibrated. Leaving the loop ends the requests that are open. */
export async function* runRows(
  engine: Answerer,
  plan: BatchPlan,
  rows: Rows,
  { parallel = 1, signal, describe }: RunOptions = {},
): AsyncGenerator<RowResult> {
  // Failures of the model are held back until a row succeeds, so that a run that resumes tries them again.
  const failures: RowResult[] = [];
  const run = (row: Row, rowSignal?: AbortSignal): Promise<RowResult> =>
    runRow(engine, plan, row, rowSignal, describe);
  for await (const result of inOrder(rows, run, parallel, signal)) {
    failures.push(result);
    if (result.error?.code !== 'inference_failed') yield* failures.splice(0);
    else if (failures.length === MAX_MODEL_FAILURES) {
      const message = `${MAX_MODEL_FAILURES} rows in a row failed, so the batch has stopped. ${result.error.message}`;
      throw new EngineError('inference_failed', message);
    }
  }
  yield* failures;
}

async function* inOrder(
  rows: Rows,
  run: (row: Row, signal?: AbortSignal) => Promise<RowResult>,
  parallel: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<RowResult> {
  const started: { result: Promise<RowResult>; controller: AbortController; isDone: boolean }[] = [];
  const abortAll = (): void => started.forEach(({ controller }) => controller.abort(signal?.reason));
  const isFull = (): boolean =>
    started.length >= parallel * ROWS_AHEAD || started.filter(({ isDone }) => !isDone).length >= parallel;
  let wake = (): void => {};

  signal?.addEventListener('abort', abortAll);
  try {
    for await (const row of rows) {
      signal?.throwIfAborted();
      const controller = new AbortController();
      const entry = { result: run(row, controller.signal), controller, isDone: false };
      const settle = (): void => {
        entry.isDone = true;
        wake();
      };
      entry.result.then(settle, settle);
      started.push(entry);
      while (started[0]?.isDone || isFull()) {
        if (started[0].isDone) yield await started.splice(0, 1)[0].result;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    }
    for (; started.length > 0; started.shift()) yield await started[0].result;
  } finally {
    signal?.removeEventListener('abort', abortAll);
    abortAll();
  }
}
