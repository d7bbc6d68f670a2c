import type { BatchRequest } from '../../engine/batch/batch.ts';
import { findColumn } from '../../engine/batch/columns.ts';
import { BatchPlan } from '../../engine/batch/plan.ts';
import type { Table } from '../../engine/batch/read/read-table.ts';
import { Scorer, type Expected } from '../../engine/batch/score/scorer.ts';
import { EngineError } from '../../request/engine-error.ts';
import { usageFailure } from '../command/failure.ts';
import type { ExitCode, Terminal } from '../command/terminal.ts';
import { withFlags } from '../command/with-flags.ts';
import type { ModelOptions } from '../run/options.ts';
import { localSource } from './answer-source.ts';
import { fillOutput } from './fill-output.ts';
import { fingerprintOf } from './fingerprint.ts';
import { openInput } from './input.ts';
import type { BatchOptions } from './options.ts';
import { asFailure, FileOutput } from './output/file-output.ts';
import { formatOf } from './output/format.ts';
import { streamOutput } from './output/output.ts';
import { serverSource } from './server/server-source.ts';

/** `bridle run --input`. All that can be found wrong without the model is found before it loads. */
export async function batch(
  model: string,
  shared: BatchRequest,
  options: BatchOptions & ModelOptions & { input: string },
  terminal: Terminal,
): Promise<ExitCode> {
  const { output: path = '-', server, parallel, choices, calibrate } = options;
  const request = { ...shared, choices, calibrate, source: options.source };
  const input = await openInput(options.input, terminal);
  try {
    const { table } = input;
    const { plan, scorer } = await prepare(request, table, options.expected);
    const format = formatOf(path, table, plan);
    const source = await (server === undefined
      ? localSource(model, options, plan, terminal)
      : serverSource(model, { ...options, server }, plan, terminal));
    const fingerprint = fingerprintOf(input.digest, request, source.identity);
    const output =
      path === '-'
        ? streamOutput(terminal.stdout, format, plan.calibrates)
        : await FileOutput.claim({ path, rows: table, format, fingerprint });
    const report = path === '-' ? terminal.stderr : terminal.stdout;
    return await fillOutput({ table, plan, scorer, source, output, parallel, report }, terminal).catch(
      (error) => {
        throw asFailure(path, error);
      },
    );
  } finally {
    await input.close();
  }
}

async function prepare(
  request: BatchRequest,
  table: Table,
  expected: string[] | undefined,
): Promise<{ plan: BatchPlan; scorer?: Scorer }> {
  try {
    const plan = new BatchPlan(request, table.columns);
    if (!expected) return { plan };
    const scorer = new Scorer(expectedOf(expected, table.columns), table.columns, plan.shape);
    for await (const row of table) scorer.check(row);
    return { plan, scorer };
  } catch (error) {
    throw error instanceof EngineError ? usageFailure(withFlags(error)) : error;
  }
}

/** Each flag is `COLUMN` or `KEY=COLUMN`. Among several, a bare column is for the key of its own name. */
function expectedOf(flags: string[], columns: readonly string[]): Expected {
  const isBare = (flag: string): boolean => findColumn(flag, columns) !== undefined || !flag.includes('=');
  if (flags.length === 1 && isBare(flags[0])) return flags[0];
  return Object.fromEntries(flags.map((flag) => (isBare(flag) ? [flag, flag] : flag.split(/=(.*)/s, 2))));
}
