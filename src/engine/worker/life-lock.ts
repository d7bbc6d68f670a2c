// A worker that is killed fires no event, and a busy one answers no ping. But its Web Locks are released.

/** Takes a lock for the rest of this thread's life, and gives its name. Undefined where locks are not allowed. */
export function holdLifeLock(): Promise<string | undefined> {
  const locks = globalThis.navigator?.locks;
  if (!locks) return Promise.resolve(undefined);
  const name = `bridle worker ${crypto.randomUUID()}`;
  return new Promise((resolve) => {
    const hold = (): Promise<never> => new Promise(() => resolve(name));
    locks.request(name, hold).catch(() => resolve(undefined));
  });
}

/** Calls `onEnd` when the thread that holds the lock ends, unless `signal` has aborted by then. */
export function watchLifeLock(name: string, signal: AbortSignal, onEnd: () => void): void {
  navigator.locks.request(name, { signal }, onEnd).catch(() => undefined);
}
