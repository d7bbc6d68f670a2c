import type { RunSteps } from '../kernels/assemble.ts';

/** A thread's first order gives it the kernels and the memories. Each later one has it run some records. */
export type Order =
  | { module: WebAssembly.Module; memories: WebAssembly.Memory[] }
  | [memoryIndex: number, firstRecord: number, endRecord: number];

export interface Thread {
  /** Calls must not overlap. */
  follow(order: Order): Promise<void>;
  stop(): Promise<void>;
}

export async function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Promise<RunSteps> {
  return (await WebAssembly.instantiate(module, { host: { memory } })).exports.runSteps as RunSteps;
}

/** What a thread does, wherever it runs. Node's copy is in `platform.node.ts`. */
export function orderFollower(): (order: Order) => Promise<void> {
  let runners: RunSteps[] = [];
  return async (order) => {
    if (Array.isArray(order)) runners[order[0]](order[1], order[2]);
    else runners = await Promise.all(order.memories.map((memory) => instantiate(order.module, memory)));
  };
}
