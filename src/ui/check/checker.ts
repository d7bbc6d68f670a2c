import { messageOf } from '../../errors/engine-error.ts';
import type { Diagnostic } from '../../grammar/index.ts';
import type { Constraint } from '../constraint.ts';
import type { CheckWorker } from './check-worker.ts';

export const CHECK_DEADLINE_MS = 5000;

/** Runs checks one at a time in a worker, and replaces the worker when a check runs away. */
export class Checker {
  readonly #startWorker: () => CheckWorker;
  #worker: CheckWorker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(startWorker: () => CheckWorker) {
    this.#startWorker = startWorker;
  }

  /** Never rejects: a check that could not finish is itself reported as an error. */
  check(constraint: Constraint): Promise<Diagnostic[]> {
    const result = this.#queue.then(() => this.#checkNow(constraint));
    this.#queue = result;
    return result;
  }

  stopWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #checkNow(constraint: Constraint): Promise<Diagnostic[]> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      const worker = (this.#worker ??= this.#startWorker());
      // The clock starts after this, so that a slow network is not blamed on the grammar.
      await worker.ready();
      const deadline = new Promise<undefined>((resolve) => {
        timer = setTimeout(() => resolve(undefined), CHECK_DEADLINE_MS);
      });
      const diagnostics = await Promise.race([worker.check(constraint), deadline]);
      if (diagnostics) return diagnostics;
      this.stopWorker();
      return unfinished(
        'check_timed_out',
        `Checking was ended after ${CHECK_DEADLINE_MS / 1000} seconds. Shorten the grammar or lower its repeat counts.`,
      );
    } catch (error) {
      this.stopWorker();
      return unfinished('check_failed', `The checker failed: ${messageOf(error)}. Edit or run to try again.`);
    } finally {
      clearTimeout(timer);
    }
  }
}

function unfinished(code: string, message: string): Diagnostic[] {
  return [{ severity: 'error', code, message, from: 0, to: 0, line: 1, column: 1 }];
}
