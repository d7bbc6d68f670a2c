import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import compile from 'watr/compile';
import { median } from '../../speed/statistics.ts';
import { printTable } from '../../speed/table.ts';
import { timed } from '../contender.ts';

/** For each thread, and far more than a CPU's caches hold. */
const BYTES = 2 ** 29;
const SWEEPS = 9;

const SWEEP = `(module
  (memory (export "memory") ${BYTES / 2 ** 16})
  (func (export "sweep") (result i32) (local $at i32) (local $sum v128)
    (loop $line
      (local.set $sum (i32x4.add (local.get $sum) (i32x4.add
        (i32x4.add (v128.load (local.get $at)) (v128.load offset=16 (local.get $at)))
        (i32x4.add (v128.load offset=32 (local.get $at)) (v128.load offset=48 (local.get $at))))))
      (br_if $line (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (i32.const ${BYTES}))))
    (i32x4.extract_lane 0 (local.get $sum))))`;

// Memory that was never written is one page of zeros, which the CPU's cache would hold.
const THREAD_SCRIPT = `
const { parentPort, workerData } = require('node:worker_threads');
const { memory, sweep } = new WebAssembly.Instance(workerData).exports;
new Uint8Array(memory.buffer).fill(1);
parentPort.on('message', () => parentPort.postMessage(sweep()));`;

/** Writing a token reads every weight once, so this is its limit. */
export async function measureBandwidth(threadCounts: number[]): Promise<void> {
  const workerData = await WebAssembly.compile(compile(SWEEP) as Uint8Array<ArrayBuffer>);
  const rows: number[][] = [];
  for (const count of threadCounts) {
    const workers = Array.from(
      { length: count },
      () => new Worker(THREAD_SCRIPT, { eval: true, workerData, execArgv: [] }),
    );
    const sweep = (worker: Worker): Promise<unknown> => {
      worker.postMessage(null);
      return once(worker, 'message');
    };
    const times: number[] = [];
    while (times.length < SWEEPS) times.push(await timed(() => Promise.all(workers.map(sweep))));
    await Promise.all(workers.map((worker) => worker.terminate()));
    rows.push([count, (count * BYTES) / median(times) / 1e6]);
  }
  printTable('Memory bandwidth, reading in order with WebAssembly SIMD', ['Threads', 'GB a second'], rows);
}
