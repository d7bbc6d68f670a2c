import type { Row, RowResult } from '../../engine/batch/batch.ts';
import type { BatchPlan } from '../../engine/batch/plan.ts';
import { runRows } from '../../engine/batch/run-rows.ts';
import type { Engine, GenerateRequest, GenerateResult, StreamEvent } from '../../engine/index.ts';
import { EMPTY_REPLY, withEvents, type Reply } from '../run/reply.ts';

/** Runs rows in turn, and gives each result with the tokens that led to it, even if the row then failed. */
export async function* tracedRows(
  engine: Engine,
  plan: BatchPlan,
  rows: readonly Row[],
  signal: AbortSignal,
): AsyncGenerator<{ result: RowResult; reply: Reply | undefined }> {
  const replies = new WeakMap<Row, Reply>();
  let running: Row;

  function* noted(): Generator<Row> {
    for (running of rows) yield running;
  }

  async function generate(request: GenerateRequest): Promise<GenerateResult> {
    const events: StreamEvent[] = [];
    try {
      for await (const event of engine.stream({ ...request, trace: true })) events.push(event);
    } finally {
      const reply = withEvents(EMPTY_REPLY, events);
      // The result has the same steps again, which would be stored twice.
      replies.set(running, { ...reply, steps: reply.result?.steps ?? reply.steps });
    }
    const result = replies.get(running)?.result;
    if (!result) throw new Error('The engine gave no result');
    return result;
  }

  const answerer = { generate: generate as Engine['generate'], choose: engine.choose.bind(engine) };
  for await (const result of runRows(answerer, plan, noted(), {
    signal,
  })) {
    const reply = replies.get(result.input);
    replies.delete(result.input);
    yield { result, reply };
  }
}
