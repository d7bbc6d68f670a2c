import { LIMITS, workLimitError } from '../ir/limits.ts';

/** Counts the work of the current operation, and estimates the memory that the caches hold. */
export class Meter {
  bytes = 0;
  #work = 0;

  startOperation(): void {
    this.#work = 0;
  }

  spend(work: number): void {
    this.#work += work;
    if (this.#work > LIMITS.work) throw workLimitError();
  }

  /** Allocation counts as work, so that one operation cannot fill the heap. */
  retain(bytes: number): void {
    this.bytes += bytes;
    this.spend(bytes >> 5);
  }
}
