import { afterByte, firstByte } from '../automata/terms/bytes.ts';
import { edgesOf } from '../automata/terms/derivatives.ts';
import type { Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { loopingClasses } from '../vocabulary/char-classes.ts';

export const DEAD = 0;
export const UNKNOWN = -1;

/**
 * The automaton of every term that has walked the trie, as one table. A state is the offset of its
 * row: `next[state + byte]` is a state, `DEAD`, or `UNKNOWN` until `step` has been asked.
 */
export class ByteTable {
  next = new Int32Array(256 * 64);
  /** By `state >> 8`: the classes of characters that keep the state. */
  readonly loops = [0];
  readonly #terms: Term[];
  readonly #pool: TermPool;
  readonly #states = new Map<Term, number>();

  constructor(pool: TermPool) {
    this.#pool = pool;
    this.#terms = [pool.nothing];
    this.#states.set(pool.nothing, DEAD);
  }

  /** May replace `next`. */
  stateOf(term: Term): number {
    let state = this.#states.get(term);
    if (state !== undefined) return state;
    const edges = edgesOf(this.#pool, term);
    this.#pool.meter.retain(1100, true);
    state = this.#terms.length << 8;
    if (state === this.next.length) {
      const larger = new Int32Array(2 * state);
      larger.set(this.next);
      this.next = larger;
    }
    for (const { from, to } of edges)
      this.next.fill(UNKNOWN, state + firstByte(from), state + firstByte(to) + 1);
    this.loops.push(loopingClasses(term, edges));
    this.#terms.push(term);
    this.#states.set(term, state);
    return state;
  }

  termOf(state: number): Term {
    return this.#terms[state >> 8];
  }

  /** May replace `next`. */
  step(state: number, byte: number): number {
    let target = this.next[state + byte];
    if (target !== UNKNOWN) return target;
    target = this.stateOf(afterByte(this.#pool, this.termOf(state), byte));
    return (this.next[state + byte] = target);
  }
}
