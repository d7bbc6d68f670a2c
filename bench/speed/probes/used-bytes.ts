import { setImmediate } from 'node:timers/promises';

/** The heap and the array buffers that survive a full collection. Needs `--expose-gc`. */
export async function usedBytes(): Promise<number> {
  if (!globalThis.gc) throw new Error('Run this with --expose-gc.');
  // Array buffers are freed in the background; the second collection waits for that.
  for (let pass = 0; pass < 2; pass++) {
    await setImmediate();
    globalThis.gc();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
