import type { Thread } from './thread.ts';

/** Browsers give shared memory only to an isolated page. */
export const canShareMemory = (): boolean => globalThis.crossOriginIsolated;

export const coreCount = (): number => navigator.hardwareConcurrency;

/** A browser has it or has not. */
export function allowRelaxedSimd(): void {}

/** A model's memory goes with its worker. */
export function freeUnusedMemory(): void {}

export function startThread(): Thread {
  const worker = new Worker(new URL('../../../../workers/cpu-thread.ts', import.meta.url), {
    type: 'module',
  });
  return {
    follow: (order) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data: failure }) => (failure ? reject(new Error(failure)) : resolve());
        worker.onerror = worker.onmessageerror = (event: Event) => {
          // Otherwise it would reach the page as a failure of the worker that started this one.
          event.preventDefault();
          reject(new Error('a thread could not be started'));
        };
        worker.postMessage(order);
      }),
    stop: async () => worker.terminate(),
  };
}
