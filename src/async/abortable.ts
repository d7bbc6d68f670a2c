/** Settles as `promise` does, or rejects with the signal's reason as soon as it aborts. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Settles as `promise` does, or rejects with `failure` when the time is up. */
export function withinSeconds<T>(seconds: number, promise: Promise<T>, failure: () => Error): Promise<T> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(failure()), seconds * 1000);
  return abortable(promise, late.signal).finally(() => clearTimeout(timer));
}
