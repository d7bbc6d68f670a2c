import type { Writable } from 'node:stream';
import type { Row, RowResult } from '../../engine/batch/batch.ts';
import { Calibration } from '../../engine/batch/calibration.ts';
import type { BatchPlan } from '../../engine/batch/plan.ts';
import type { Table } from '../../engine/batch/read/read-table.ts';
import { runRows } from '../../engine/batch/run-rows.ts';
import type { Scorer } from '../../engine/batch/score/scorer.ts';
import { Exit, type ExitCode, type Terminal } from '../command/terminal.ts';
import { withFlags } from '../command/with-flags.ts';
import type { AnswerSource } from './answer-source.ts';
import type { Output } from './output/output.ts';
import { counted, RowProgress } from './progress.ts';
import { describeScore, printable, Tally } from './report.ts';

const MAX_SHOWN_FAILURES = 5;

interface Run {
  table: Table;
  plan: BatchPlan;
  scorer: Scorer | undefined;
  source: AnswerSource;
  output: Output;
  parallel: number | undefined;
  /** Where the score is printed. */
  report: Writable;
}

/** Takes up the rows that an earlier run finished, runs the others, and reports on them all. */
export async function fillOutput(run: Run, terminal: Terminal): Promise<ExitCode> {
  const { table, plan, scorer, source, output, parallel } = run;
  const { stderr } = terminal;
  const tally = new Tally();
  const calibration = plan.calibrates ? new Calibration() : undefined;
  const stop = new AbortController();
  let isFinished = false;

  async function publish(result: RowResult): Promise<void> {
    scorer?.add(result);
    await output.write(result);
  }

  async function count(result: RowResult): Promise<void> {
    tally.add(result, plan.isConstrained);
    if (calibration) calibration.add(result);
    else await publish(result);
  }

  async function runTheRest(): Promise<void> {
    const engine = await source.open();
    if (!output.resumes) await output.start();
    for (const signal of ['SIGINT', 'SIGTERM'] as const) terminal.once(signal, () => stop.abort());
    const progress = new RowProgress(terminal, tally.done, table.count);
    const options = { parallel, signal: stop.signal, describe: withFlags };
    try {
      for await (const result of runRows(engine, plan, after(tally.done, table), options)) {
        output.keep(result);
        await count(result);
        if (result.error && tally.counts.failed <= MAX_SHOWN_FAILURES) {
          progress.clear();
          stderr.write(`warning: Row ${counted(tally.done)} failed. ${printable(result.error.message)}\n`);
        }
        progress.show(tally.done, tally.counts.failed);
      }
    } finally {
      progress.clear();
    }
  }

  try {
    if (output.resumes) {
      await output.start();
      for await (const result of output.kept()) await count(result);
      if (!calibration || tally.done < table.count) await output.catchUp();
      stderr.write(`Resuming after ${counted(tally.done)} of ${counted(table.count)} rows.\n`);
    }
    if (tally.done < table.count) await runTheRest();
    if (calibration) for await (const result of output.kept()) await publish(calibration.apply(result));
    await output.catchUp();
    isFinished = true;
  } catch (error) {
    if (stop.signal.aborted || output.hasGained) {
      const advice = output.hasGained || output.resumes ? ' Run the same command to resume.' : '';
      stderr.write(`Stopped after ${counted(tally.done)} of ${counted(table.count)} rows.${advice}\n`);
    }
    if (stop.signal.aborted) return Exit.Interrupted;
    throw error;
  } finally {
    await output.close(isFinished).finally(() => source.close());
  }
  stderr.write(`${tally}\n`);
  if (scorer) run.report.write(`${describeScore(scorer.score)}\n`);
  return tally.hasGap ? Exit.Failed : Exit.Ok;
}

async function* after(count: number, rows: AsyncIterable<Row>): AsyncGenerator<Row> {
  let index = 0;
  for await (const row of rows) if (index++ >= count) yield row;
}
