/** Kept for the life of the page: there is one for each kind of worker. */
const loaders = new Map<string, string>();

/**
 * A page that is opened from disk cannot start a module worker from a blob, but a classic one can import the module.
 * What is posted before that has run would be lost, so it is held and sent again.
 */
function importerOf(quoted: string): string {
  const advice = JSON.stringify(`. ${WORKER_BLOCKED_ADVICE}`);
  return `const early = [];
const types = ['message', 'messageerror'];
const hold = (event) => (event.stopImmediatePropagation(), early.push(event));
for (const type of types) addEventListener(type, hold);
import(${quoted}).then(
  () => {
    for (const type of types) removeEventListener(type, hold);
    for (const { type, data, ports } of early) dispatchEvent(new MessageEvent(type, { data, ports: [...ports] }));
  },
  (error) => reportError(new Error(error.message + ${advice})),
);`;
}

/** A classic script of the page's own origin that runs the one at `href`. */
function loaderOf(href: string, type: WorkerType | undefined): string {
  const quoted = JSON.stringify(href);
  const code = type === 'module' ? importerOf(quoted) : `importScripts(${quoted});`;
  const loader = loaders.get(code) ?? URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  loaders.set(code, loader);
  return loader;
}

/** `Worker`, but it takes a script of another origin too, such as a CDN, which browsers refuse to run directly. */
export function workerForAnyOrigin(): typeof Worker {
  return new Proxy(globalThis.Worker, {
    construct(native, [url, options]: ConstructorParameters<typeof Worker>) {
      const { origin, href } = new URL(url, location.href);
      if (origin === location.origin) return new native(url, options);
      return new native(loaderOf(href, options?.type), { ...options, type: 'classic' });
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
