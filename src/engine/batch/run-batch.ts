import { isRecord } from '../../request/is-record.ts';
import { invalidRequest } from '../../request/wording.ts';
import type { Engine } from '../engine.ts';
import type { BatchRequest, Row, RowResult } from './batch.ts';
import { Calibration } from './calibration.ts';
import { BatchPlan } from './plan.ts';
import { runRows } from './run-rows.ts';

/**
 * Makes one request for each row, and yields the results in order. A row that fails is a result too. It throws for a
 * faulty request, an abort, or an engine that can answer no more. Leaving the loop ends the batch.
 */
export async function* runBatch<Value = unknown, Input = Value>(
  engine: Engine,
  rows: Iterable<object> | AsyncIterable<object>,
  request: BatchRequest<Value, Input>,
): AsyncIterableIterator<RowResult<Value>> {
  const unread = checked(rows);
  try {
    const first = await unread.next();
    if (first.done) return;
    const plan = new BatchPlan(request, columnsOf(rows) ?? Object.keys(first.value));
    await checkOnEngine(engine, plan);
    const results = runRows(engine, plan, prepended(first.value, unread), { signal: request.signal });
    yield* (plan.calibrates ? calibrated(results) : results) as AsyncIterable<RowResult<Value>>;
  } finally {
    await unread.return(undefined);
  }
}

/** A constraint that the model's own format or vocabulary rules out would otherwise fail each row in turn. */
export async function checkOnEngine(engine: Engine, plan: BatchPlan): Promise<void> {
  if (!plan.choices) await engine.applyTemplate(plan.sampleRequest);
}

function columnsOf(rows: object): readonly string[] | undefined {
  if (Array.isArray(rows)) return [...new Set(rows.filter(isRecord).flatMap(Object.keys))];
  return 'columns' in rows && Array.isArray(rows.columns) ? rows.columns : undefined;
}

async function* checked(rows: Iterable<object> | AsyncIterable<object>): AsyncGenerator<Row, undefined> {
  const isIterable = Symbol.iterator in Object(rows) || Symbol.asyncIterator in Object(rows);
  if (!isIterable)
    throw invalidRequest('"rows" must be an array of objects, or what readRows() resolves to.');
  let index = 0;
  for await (const row of rows) {
    if (!isRecord(row))
      throw invalidRequest(`"rows[${index}]" must be an object with a cell for each column.`);
    index++;
    yield row;
  }
}

async function* prepended(first: Row, others: AsyncIterable<Row>): AsyncGenerator<Row> {
  yield first;
  yield* others;
}

async function* calibrated(results: AsyncIterable<RowResult>): AsyncGenerator<RowResult> {
  const calibration = new Calibration();
  const held: RowResult[] = [];
  for await (const result of results) {
    calibration.add(result);
    held.push(result);
  }
  for (const result of held) yield calibration.apply(result);
}
