import { Item, PendingFrame, type Frame } from './frame.ts';
import type { Frames } from './frames.ts';
import { isLive } from '../terms/liveness.ts';
import { isPart } from '../terms/parts.ts';
import { TermKind, type Callee, type Term } from '../terms/term.ts';
import type { TermPool } from '../terms/term-pool.ts';

/** Earley's prediction and completion: from some items to all the parts that can match next. */
export class Closure {
  /** One for each part and each called rule. */
  readonly pendingFrames: PendingFrame[] = [];
  ends = false;
  readonly #pool: TermPool;
  readonly #frames: Frames;
  readonly #stamp: number;
  readonly #returns: Frame[] = [];
  /** The rules to enter, each with what follows it. */
  readonly #calls: Item[] = [];

  /** `stamp` differs from that of every earlier closure. */
  constructor(pool: TermPool, frames: Frames, stamp: number, seeds: readonly Item[]) {
    this.#pool = pool;
    this.#frames = frames;
    this.#stamp = stamp;
    // Both lists grow while they are read.
    const calls = this.#calls;
    const returns = this.#returns;
    for (let i = 0; i < seeds.length; i++) this.#resume(seeds[i]);
    for (let i = 0; i < returns.length; i++) {
      const { ends, items } = returns[i];
      if (ends) this.ends = true;
      for (let j = 0; j < items.length; j++) this.#resume(items[j]);
    }
    for (let i = 0; i < calls.length; i++)
      this.#enter((calls[i].rest.payload as Callee).body, pool.empty, calls[i].frame);
  }

  #resume({ rest, frame }: Item): void {
    this.#enter(rest, this.#pool.empty, frame);
    if (rest.nullable && frame.stamp !== this.#stamp) {
      frame.stamp = this.#stamp;
      this.#returns.push(frame);
    }
  }

  /**
   * Finds the ways for `term` to start a non-empty match. Whoever meets a nullable term steps over
   * it at once, so a rule never completes in the closure that predicts it.
   */
  #enter(term: Term, rest: Term, frame: Frame): void {
    const pool = this.#pool;
    pool.meter.spend(1);
    for (; term.kind === TermKind.Cat && !isPart(pool, term); term = term.items[1]) {
      this.#enterBefore(term.items[0], term.items[1], rest, frame);
      if (!term.items[0].nullable) return;
    }
    if (term === pool.empty) return;
    const { kind, items } = term;
    if (kind === TermKind.Call || isPart(pool, term)) {
      if (isLive(pool, term)) this.#wait(term, new Item(rest, frame));
    } else if (kind === TermKind.Or) {
      for (let i = 0; i < items.length; i++) this.#enter(items[i], rest, frame);
    } else {
      const again = pool.repeat(items[0], Math.max(term.min - 1, 0), term.max - 1);
      this.#enterBefore(items[0], again, rest, frame);
    }
  }

  /** What follows becomes a frame, which is cheaper than a term and is shared sooner. A pending frame cannot be built on. */
  #enterBefore(term: Term, next: Term, rest: Term, frame: Frame): void {
    if (frame.id < 0 || next === this.#pool.empty) this.#enter(term, this.#pool.cat(next, rest), frame);
    else this.#enter(term, next, this.#frames.before(rest, frame));
  }

  #wait(term: Term, item: Item): void {
    const isCall = term.kind === TermKind.Call;
    // A tail call is a jump. Only the first is taken as one, so that a rule is entered at most twice.
    if (isCall && item.rest === this.#pool.empty && item.frame.id >= 0 && term.stamp !== this.#stamp) {
      term.stamp = this.#stamp;
      this.#calls.push(new Item(term, item.frame));
      return;
    }
    const waiting = this.pendingFrames[term.pendingIndex];
    if (waiting?.term === term) return void waiting.items.push(item);
    const pending = new PendingFrame(term, item);
    term.pendingIndex = this.pendingFrames.push(pending) - 1;
    if (isCall) this.#calls.push(new Item(term, pending));
  }
}
