import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { parseArgs } from 'node:util';
import { bundleForNode } from '../bundle.ts';
import { installPeers, TOKENIZER_FILE } from '../speed/peers.ts';
import type { Assignment, Progress } from './case-process.ts';
import { CASES } from './cases/index.ts';
import type { Measurement } from './measure.ts';

const MOST_SECONDS = 5;
const HANG_SECONDS = 7;
/** The stack is smaller than that of any browser's worker. */
const NODE_FLAGS = ['--max-old-space-size=512', '--stack-size=400', '--expose-gc'];

const { positionals: filters } = parseArgs({ allowPositionals: true });
const cases = CASES.filter(
  ({ name }) => filters.length === 0 || filters.some((filter) => new RegExp(filter).test(name)),
);
const nameWidth = Math.max(...cases.map(({ name }) => name.length));
const reported: Progress[] = [];
const failures: string[] = [];

function operationsOf(name: string): string[] {
  return reported.filter((row) => row.name === name).map(({ operation }) => operation);
}

function report(name: string, operation: string, measurement: Measurement): void {
  if (operationsOf(name).includes(operation)) return;
  reported.push({ name, operation });
  const { outcome, seconds, megabytes } = measurement;
  const isRefused = outcome !== 'ok' && cases.find((found) => found.name === name)?.isOrdinary;
  const failure =
    measurement.failure ?? (seconds > MOST_SECONDS ? 'too slow' : isRefused ? 'refused' : undefined);
  if (failure) failures.push(`${name}, ${operation}: ${failure}`);
  const figures = `${seconds.toFixed(3).padStart(7)} s ${megabytes.toFixed(0).padStart(4)} MB`;
  console.log(
    `${failure ? 'FAIL' : '    '} ${name.padEnd(nameWidth)} ${operation.padEnd(8)} ${outcome.padEnd(24)}${figures}`,
  );
}

/** Runs cases until one ends the process. Gives the operation that did. */
async function runUntilFatal(script: string, assignment: Assignment): Promise<Progress | undefined> {
  const child = spawn(process.execPath, [...NODE_FLAGS, script, TOKENIZER_FILE, JSON.stringify(assignment)], {
    stdio: ['ignore', 'inherit', 'pipe', 'pipe'],
  });
  const closed = once(child, 'close');
  let errors = '';
  child.stderr?.on('data', (chunk: Buffer) => (errors += chunk.toString()));
  let last: Progress | undefined;
  for await (const line of createInterface(child.stdio[3] as Readable)) {
    last = JSON.parse(line) as Progress;
    if (last.measurement) report(last.name, last.operation, last.measurement);
  }
  const [code, signal] = (await closed) as [number | null, string | null];
  if (code === 0) return undefined;
  if (!last || last.measurement) throw new Error(`The process failed between operations.\n${errors}`);
  const [outcome, failure] =
    signal === 'SIGKILL'
      ? ['HANG', `stopped after ${HANG_SECONDS} s`]
      : ['CRASH', /FATAL.*/.exec(errors)?.[0] ?? errors];
  report(last.name, last.operation, { outcome, failure, seconds: NaN, megabytes: NaN });
  return last;
}

installPeers();
const script = await bundleForNode('limits/case-process.ts');
let names = cases.map(({ name }) => name);
let fatal: string[] = [];
for (
  let last;
  (last = await runUntilFatal(script, {
    names,
    done: operationsOf(names[0]),
    fatal,
    hangSeconds: HANG_SECONDS,
  }));
) {
  fatal = [...(last.name === names[0] ? fatal : []), last.operation];
  names = names.slice(names.indexOf(last.name));
}
console.log(`\n${cases.length} cases, ${reported.length} operations, ${failures.length} failures`);
for (const failure of failures) console.log(failure);
process.exitCode = failures.length > 0 || cases.length === 0 ? 1 : 0;
