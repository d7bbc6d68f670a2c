import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Worker } from 'node:worker_threads';
import type { Thread } from './thread.ts';

/** As `orderFollower`. It is text so that it needs no file, which a user's bundler would leave behind. */
const THREAD_SCRIPT = `
const { parentPort } = require('node:worker_threads');
let runners;
parentPort.on('message', (order) => {
  if (Array.isArray(order)) runners[order[0]](order[1], order[2]);
  else runners = order.memories.map((memory) => new WebAssembly.Instance(order.module, { host: { memory } }).exports.runSteps);
  parentPort.postMessage(null);
});`;

export const canShareMemory = (): boolean => true;

export const coreCount = availableParallelism;

/** Node 20 has it behind a flag. Later versions have it by default, so this is never called there. */
export function allowRelaxedSimd(): void {
  setFlagsFromString('--experimental-wasm-relaxed-simd');
}

/** V8 does not count shared memory, so it could keep many unused models before it saw a reason to collect one. */
export function freeUnusedMemory(): void {
  if (globalThis.gc) return void globalThis.gc();
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  setFlagsFromString('--no-expose-gc');
  collect();
}

export function startThread(): Thread {
  // The program's own flags, such as a loader or --input-type, are not for this script.
  const worker = new Worker(THREAD_SCRIPT, { eval: true, execArgv: [] });
  return {
    async follow(order) {
      // An idle thread must not keep the process alive.
      worker.ref();
      worker.postMessage(order);
      await once(worker, 'message').finally(() => worker.unref());
    },
    stop: async () => void (await worker.terminate()),
  };
}
