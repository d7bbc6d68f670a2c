import { messageOf } from '../../request/engine-error.ts';
import { sameConstraint, type Constraint } from '../constraint.ts';
import type { CheckWorker } from './check-worker.ts';
import type { Checked, Checks } from './checks.ts';

export const CHECK_DEADLINE_MS = 5000;

class Runaway extends Error {
  constructor() {
    super(
      `Checking was ended after ${CHECK_DEADLINE_MS / 1000} seconds. Shorten the constraint or lower its repeat counts.`,
    );
  }
}

/** Runs calls one at a time in a worker, and replaces the worker when a call runs away. */
export class Checker {
  readonly #startWorker: () => CheckWorker;
  readonly #waiting: (() => Promise<void>)[] = [];
  #worker: CheckWorker | undefined;
  #working = false;
  #isDisposed = false;
  /** The last one whose check ran away. Other calls about it would each hold the worker as long again. */
  #runaway: Constraint | undefined;

  constructor(startWorker: () => CheckWorker) {
    this.#startWorker = startWorker;
  }

  /** Calls one of `checks`. Rejects with a sentence for the user if it throws, runs away or cannot load. */
  call<Name extends keyof Checks>(
    name: Name,
    ...args: Parameters<Checks[Name]>
  ): Promise<Awaited<ReturnType<Checks[Name]>>> {
    return new Promise((resolve, reject) => {
      const job = (): Promise<void> =>
        this.#callNow(name, args).then(resolve as (result: unknown) => void, reject);
      // Faults are what the typist waits for, so they go ahead of verdicts and diagrams.
      if (name === 'check') this.#waiting.unshift(job);
      else this.#waiting.push(job);
      void this.#work();
    });
  }

  /** Never rejects: a check that could not finish is itself reported as an error. */
  check(constraint: Constraint): Promise<Checked> {
    return this.call('check', constraint).catch((error: unknown): Checked => {
      const [code, message] = [
        error instanceof Runaway ? 'check_timed_out' : 'check_failed',
        messageOf(error),
      ];
      return { diagnostics: [{ severity: 'error', code, message, from: 0, to: 0, line: 1, column: 1 }] };
    });
  }

  stopWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /** For good. Calls that are waiting never answer, and start no other worker. */
  dispose(): void {
    this.#isDisposed = true;
    this.stopWorker();
  }

  async #work(): Promise<void> {
    if (this.#working) return;
    this.#working = true;
    for (let job; !this.#isDisposed && (job = this.#waiting.shift());) await job();
    this.#working = false;
  }

  async #callNow(name: keyof Checks, args: [Constraint, ...unknown[]]): Promise<unknown> {
    const [constraint] = args;
    if (name !== 'check' && this.#runaway && sameConstraint(constraint, this.#runaway)) throw new Runaway();
    if (name === 'check') this.#runaway = undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      const worker = (this.#worker ??= this.#startWorker());
      // The clock starts after this, so that a slow network is not blamed on the grammar.
      await worker.call('ready', [constraint]);
      const deadline = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Runaway()), CHECK_DEADLINE_MS);
      });
      return await Promise.race([worker.call(name, args), deadline]);
    } catch (error) {
      // Only its name and message cross from the worker.
      if (error instanceof Error && error.name === 'GrammarError') throw error;
      // A script that failed to load is never tried again by the same worker.
      this.stopWorker();
      if (error instanceof Runaway && name === 'check') this.#runaway = constraint;
      if (error instanceof Runaway) throw error;
      throw new Error(`The checker failed: ${messageOf(error)}. Edit or run to try again.`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }
}
