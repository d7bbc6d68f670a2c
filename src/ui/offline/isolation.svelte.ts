/** Anything that may have begun some work, or a run. */
const USER_ACTS = ['pointerdown', 'click', 'keydown', 'input', 'change', 'dragenter', 'drop'];

/**
 * On a host that sends no isolation headers, a first visit has no threads until the service worker serves the page.
 * It reloads by itself while the user has done nothing, and after that only offers to.
 */
export class Isolation {
  needsReload = $state(false);

  /** Gives the function that ends the watch. */
  watch(workerUrl: string): () => void {
    const watching = new AbortController();
    const { signal } = watching;
    let isUntouched = true;
    for (const act of USER_ACTS)
      addEventListener(act, () => (isUntouched = false), { capture: true, signal });

    // The worker of a copy of the site in a folder above controls this page too, but does not serve it.
    const isServed = (): boolean => navigator.serviceWorker?.controller?.scriptURL === workerUrl;
    const onControl = (): void => {
      if (!isServed()) return;
      if (isUntouched) location.reload();
      else this.needsReload = true;
    };
    // A page that the worker served already would gain nothing, so it reloads at most once. Nor would a frame.
    if (!crossOriginIsolated && window === top && !isServed())
      navigator.serviceWorker?.addEventListener('controllerchange', onControl, { signal });
    return () => watching.abort();
  }
}
