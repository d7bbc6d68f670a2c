/** Kept for the life of the page: there is one for each kind of worker. */
const loaders = new Map<string, string>();

/** A script of the page's own origin that runs the one at `href`. */
function loaderOf(href: string, type: WorkerType | undefined): string {
  const quoted = JSON.stringify(href);
  const code = type === 'module' ? `import ${quoted};` : `importScripts(${quoted});`;
  const loader = loaders.get(code) ?? URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  loaders.set(code, loader);
  return loader;
}

/** `Worker`, but it takes a script of another origin too, such as a CDN, which browsers refuse to run directly. */
export function workerForAnyOrigin(): typeof Worker {
  return new Proxy(globalThis.Worker, {
    construct(native, [url, options]: ConstructorParameters<typeof Worker>) {
      const { origin, href } = new URL(url, location.href);
      return new native(origin === location.origin ? url : loaderOf(href, options?.type), options);
    },
  });
}

/**
 * Bundlers find a worker only in the form `new Worker(new URL(…))`, which leaves no place to change the URL, so
 * the constructor is replaced for the length of this one synchronous call.
 */
export function fromAnyOrigin(start: () => Worker): Worker {
  const native = globalThis.Worker;
  globalThis.Worker = workerForAnyOrigin();
  try {
    return start();
  } finally {
    globalThis.Worker = native;
  }
}

/** A worker whose script could not be fetched gives a bare event with no message. */
export const WORKER_BLOCKED_ADVICE =
  'Check that it is served (with CORS, if from another origin), and that worker-src in the Content-Security-Policy allows its origin and, for another origin, blob:';
