import { writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { Matcher, Grammar } from '../../src/grammar/index.ts';
import { CASES } from './cases/index.ts';
import { cpuSeconds, measure, type Measurement } from './measure.ts';
import { exercise, loadVocabulary } from './operations.ts';

/** An operation is announced with no measurement, and reported with one. */
export interface Progress {
  name: string;
  operation: string;
  measurement?: Measurement;
}

export interface Assignment {
  names: string[];
  /** The first case's operations that earlier processes ran, and those that ended one. */
  done: string[];
  fatal: string[];
  hangSeconds: number;
}

const [tokenizerFile, assignment] = process.argv.slice(2);
const { names, done, fatal, hangSeconds } = JSON.parse(assignment) as Assignment;
const send = (progress: Progress): unknown => writeSync(3, `${JSON.stringify(progress)}\n`);

// The wall clock would blame a case for a busy machine, so a second thread watches the CPU time.
const deadline = new Float64Array(new SharedArrayBuffer(8)).fill(Infinity);
const WATCHDOG = `setInterval(() => {
  const { user, system } = process.cpuUsage();
  if ((user + system) / 1e6 > require('node:worker_threads').workerData[0]) process.kill(process.pid, 'SIGKILL');
}, 250)`;
new Worker(WATCHDOG, { eval: true, workerData: deadline, execArgv: [] }).unref();

const vocabulary = loadVocabulary(tokenizerFile);
for (const subject of CASES.filter(({ name }) => names.includes(name))) {
  const { name } = subject;
  // A new grammar makes the vocabulary drop the last one.
  new Matcher(Grammar.fromGbnf('root ::= ""'), vocabulary);
  globalThis.gc?.();
  await exercise(subject, vocabulary, async (operation, work) => {
    const isNeededAgain = (operation === 'compile' || operation === 'editor') && !fatal.includes(operation);
    if (name === names[0] && done.includes(operation) && !isNeededAgain) return false;
    send({ name, operation });
    deadline[0] = cpuSeconds() + hangSeconds;
    const measurement = await measure(work);
    deadline[0] = Infinity;
    send({ name, operation, measurement });
    return measurement.outcome === 'ok';
  });
}
