import { isStackOverflow, LIMITS, stackLimitError, stateLimitError, workLimitError } from '../ir/limits.ts';

/** What reading one byte may cost for ever. Unambiguous grammars take a few steps. */
const WORK_PER_BYTE = 8;

/** Counts the work of the current operation, and estimates the memory that the caches hold. */
export class Meter {
  bytes = 0;
  /** No operation may take `bytes` past this. */
  maxBytes = Infinity;
  #sharedBytes = 0;
  #work = 0;
  #earlierWork = 0;
  /** The bytes that the current operation may still add. */
  #room = LIMITS.newStateBytes;

  /** The work of all operations so far. */
  get totalWork(): number {
    return this.#earlierWork + this.#work;
  }

  startOperation(): void {
    this.#earlierWork += this.#work;
    this.#work = 0;
    this.#room = Math.min(LIMITS.newStateBytes, this.maxBytes - this.bytes);
  }

  /** A whole text is one operation, with twice the work, and more for each of its bytes. */
  startText(): void {
    this.startOperation();
    this.#work = -LIMITS.work;
  }

  /** Unused work is not saved up, so a long easy start buys no more time for a hard end. */
  allowFor(bytes: number): void {
    this.#work = Math.max(this.#work - WORK_PER_BYTE * bytes, -LIMITS.work);
  }

  spend(work: number): void {
    this.#work += work;
    if (this.#work > LIMITS.work) throw this.#room < 0 ? stateLimitError() : workLimitError();
  }

  /**
   * What is shared serves later grammars too, and outlives `releaseUnshared`. This never throws, so that a
   * thing can be half made. Past the limit, the next `spend` does.
   */
  hold(bytes: number, isShared: boolean): void {
    this.bytes += bytes;
    if (isShared) this.#sharedBytes += bytes;
    if ((this.#room -= bytes) < 0) this.#work = 2 * LIMITS.work;
  }

  /** The error to throw for one caught in a recursion. An overflow may leave a term half made, so the cache must go. */
  explain(error: unknown): unknown {
    if (!isStackOverflow(error)) return error;
    this.bytes = this.#sharedBytes = Infinity;
    return stackLimitError();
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
