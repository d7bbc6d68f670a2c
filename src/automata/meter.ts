import { LIMITS, workLimitError } from '../ir/limits.ts';

/** Counts the work of the current operation, and estimates the memory that the caches hold. */
export class Meter {
  bytes = 0;
  #sharedBytes = 0;
  #work = 0;

  startOperation(): void {
    this.#work = 0;
  }

  spend(work: number): void {
    this.#work += work;
    if (this.#work > LIMITS.work) throw workLimitError();
  }

  /** What is shared serves later grammars too, and outlives `releaseUnshared`. */
  hold(bytes: number, isShared: boolean): void {
    this.bytes += bytes;
    if (isShared) this.#sharedBytes += bytes;
  }

  releaseUnshared(): void {
    this.bytes = this.#sharedBytes;
  }

  /** Allocation counts as work, so that one operation cannot fill the heap. */
  retain(bytes: number, isShared = false): void {
    this.hold(bytes, isShared);
    this.spend(bytes >> 5);
  }
}
