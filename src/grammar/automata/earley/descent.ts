import { isLive } from '../terms/liveness.ts';
import { isPart } from '../terms/parts.ts';
import { TermKind, type Callee, type Term } from '../terms/term.ts';
import type { TermPool } from '../terms/term-pool.ts';
import { Item, type Frame } from './frame.ts';
import type { Frames } from './frames.ts';
import type { ItemSet } from './item-set.ts';

const DEEPEST = 60;

/**
 * Finds the parts that can match next by plain recursion, which is all that most states need. It gives up where two
 * parses meet in one part or rule, as in left recursion, since only a `Closure` can make them go on as one.
 */
export class Descent {
  /** Whether the latest descent found that the sentence may end. */
  ends = false;
  readonly #pool: TermPool;
  readonly #frames: Frames;
  readonly #found: ItemSet;
  #stamp = 0;

  constructor(pool: TermPool, frames: Frames, found: ItemSet) {
    this.#pool = pool;
    this.#frames = frames;
    this.#found = found;
  }

  /** False if it gives up. `stamp` differs from that of every earlier descent and closure. */
  from(seeds: readonly Item[], stamp: number): boolean {
    this.#stamp = stamp;
    this.#found.size = 0;
    this.ends = false;
    return this.#resume(seeds, 0);
  }

  #resume(items: readonly Item[], depth: number): boolean {
    for (let i = 0; i < items.length; i++) {
      const { rest, frame } = items[i];
      if (!this.#enter(rest, frame, depth)) return false;
      if (!rest.nullable || frame.stamp === this.#stamp) continue;
      frame.stamp = this.#stamp;
      this.ends ||= frame.ends;
      if (!this.#resume(frame.items, depth + 1)) return false;
    }
    return true;
  }

  /** Finds the ways for `term` to start a match that is not empty. */
  #enter(term: Term, frame: Frame, depth: number): boolean {
    const pool = this.#pool;
    if (++depth > DEEPEST) return false;
    pool.meter.spend(1);
    for (; term.kind === TermKind.Cat && !isPart(pool, term); term = term.items[1]) {
      if (!this.#enter(term.items[0], this.#frames.before(term.items[1], frame), depth)) return false;
      if (!term.items[0].nullable) return true;
    }
    const { kind, items } = term;
    if (kind === TermKind.Empty) return true;
    if (isPart(pool, term)) return !isLive(pool, term) || this.#found.add(new Item(term, frame));
    if (kind === TermKind.Call) {
      if (term.stamp === this.#stamp) return false;
      term.stamp = this.#stamp;
      return this.#enter((term.payload as Callee).body, frame, depth);
    }
    if (kind === TermKind.Repeat) {
      const again = pool.repeat(items[0], Math.max(term.min - 1, 0), term.max - 1);
      return this.#enter(items[0], this.#frames.before(again, frame), depth);
    }
    for (let i = 0; i < items.length; i++) if (!this.#enter(items[i], frame, depth)) return false;
    return true;
  }
}
