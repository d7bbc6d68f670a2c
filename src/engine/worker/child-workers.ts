/** No event tells of a worker's end, which takes some milliseconds. */
export const WIND_DOWN_MS = 300;

/**
 * The workers that a worker has started. If they end in the same instant as their parent, Chromium can lose the news
 * and wait for it for ever, with all of the parent's memory. So they are ended first.
 */
export class ChildWorkers {
  readonly #started: Pick<Worker, 'terminate'>[] = [];

  /** `native`, but noting each worker that it starts. */
  tracking(native: typeof Worker): typeof Worker {
    return new Proxy(native, {
      construct: (_, given: ConstructorParameters<typeof Worker>) => {
        const worker = new native(...given);
        this.#started.push(worker);
        return worker;
      },
    });
  }

  /** Resolves when their parent may end. */
  async end(): Promise<void> {
    if (this.#started.length === 0) return;
    for (const worker of this.#started) worker.terminate();
    await new Promise((resolve) => setTimeout(resolve, WIND_DOWN_MS));
  }
}
