import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Case, Progress, Run } from './workload.ts';

const SET_UP_LIMIT_MS = 60_000;
const CASE_LIMIT_MS = 10_000;
const LIMIT_MS_PER_TOKEN = 2;
export const CASE_LIMIT = `${CASE_LIMIT_MS / 1000} s and ${LIMIT_MS_PER_TOKEN} ms a token`;

const limitMs = ({ instances }: Case): number => CASE_LIMIT_MS + LIMIT_MS_PER_TOKEN * instances.flat().length;

/** Runs until the cases are done, or one of them ends the process. */
async function runOnce([program, ...args]: string[], cases: Case[]): Promise<Run> {
  const child = spawn(program, args);
  await once(child, 'spawn');
  const complaints = text(child.stderr);
  // A child that dies before it has read its input is reported below, in its own words.
  child.stdin.on('error', () => undefined).end(JSON.stringify(cases));
  const killAfter = (ms: number): NodeJS.Timeout => setTimeout(() => child.kill(), ms);

  const run: Run = { setUp: NaN, ids: cases.map(({ id }) => id), outcomes: [] };
  let timer = killAfter(SET_UP_LIMIT_MS);
  for await (const line of createInterface(child.stdout)) {
    clearTimeout(timer);
    const progress = JSON.parse(line) as Progress;
    if ('setUp' in progress) run.setUp = progress.setUp;
    else run.outcomes.push(progress.outcome);
    if (run.outcomes.length < cases.length) timer = killAfter(limitMs(cases[run.outcomes.length]));
  }
  clearTimeout(timer);

  const stderr = await complaints;
  if (Number.isNaN(run.setUp))
    throw new Error(`${[program, ...args].join(' ')} did not start:\n${stderr.slice(-2000)}`);
  if (run.outcomes.length < cases.length) run.outcomes.push(child.killed ? 'timed out' : 'crashed');
  return run;
}

/** Replays cases in a fresh process, and carries on in another after a case that hangs or crashes. */
export async function runProcess(command: string[], cases: Case[]): Promise<Run> {
  const run = await runOnce(command, cases);
  while (run.outcomes.length < cases.length) {
    run.outcomes.push(...(await runOnce(command, cases.slice(run.outcomes.length))).outcomes);
  }
  return run;
}
