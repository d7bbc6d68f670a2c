import { afterByte, firstByte } from '../automata/terms/bytes.ts';
import { edgesOf } from '../automata/terms/derivatives.ts';
import type { Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { classesWithin } from '../vocabulary/char-classes.ts';

/** After a state's 256 targets, its row has 1 if it may end, the classes of characters known to keep it, and a count of misses. */
export const MAY_END = 256;
export const LOOPS = 257;
const MISSES = 258;
const ROW = 259;
/** A row, and as much again that the table may have grown by. */
const STATE_BYTES = 8 * ROW;

export const UNKNOWN = 0;
export const DEAD = ROW;
/** A state that is met deep within one long token is asked about one byte, and would not repay listing its edges. */
const MISSES_BEFORE_EDGES = 3;

/**
 * The automaton of every term that has walked the trie, as one table. A state is the offset of its
 * row: `rows[state + byte]` is a state, `DEAD`, or `UNKNOWN` until `step` has been asked.
 */
export class ByteTable {
  rows = new Int32Array(ROW * 256);
  readonly #terms: Term[];
  readonly #pool: TermPool;
  readonly #states = new Map<Term, number>();

  constructor(pool: TermPool) {
    this.#pool = pool;
    this.#terms = [pool.nothing, pool.nothing];
    this.#states.set(pool.nothing, DEAD);
  }

  /** May replace `rows`. */
  stateOf(term: Term): number {
    let state = this.#states.get(term);
    if (state !== undefined) return state;
    this.#pool.meter.retain(STATE_BYTES, true);
    state = ROW * this.#terms.length;
    if (state === this.rows.length) {
      const larger = new Int32Array(2 * state);
      larger.set(this.rows);
      this.rows = larger;
    }
    this.rows[state + MAY_END] = term.nullable ? 1 : 0;
    this.#terms.push(term);
    this.#states.set(term, state);
    return state;
  }

  termOf(state: number): Term {
    return this.#terms[state / ROW];
  }

  /** May replace `rows`. */
  step(state: number, byte: number): number {
    if (this.rows[state + byte] === UNKNOWN) this.#learn(state, byte);
    return this.rows[state + byte];
  }

  #learn(state: number, byte: number): void {
    this.#fill(state, byte, byte);
    if (++this.rows[state + MISSES] !== MISSES_BEFORE_EDGES) return;
    const term = this.termOf(state);
    const edges = edgesOf(this.#pool, term);
    let unseen = 0;
    for (let i = 0; i < edges.length; i++) {
      const { from, to } = edges[i];
      this.rows.fill(DEAD, state + unseen, state + firstByte(from));
      if (from < 0x80) this.#fill(state, from, Math.min(to, 0x7f));
      unseen = firstByte(to) + 1;
    }
    this.rows.fill(DEAD, state + unseen, state + 256);
    this.rows[state + LOOPS] = classesWithin(edges.filter(({ target }) => target === term));
  }

  /** For bytes that all lead to one state. */
  #fill(state: number, first: number, last: number): void {
    const target = this.stateOf(afterByte(this.#pool, this.termOf(state), first));
    this.rows.fill(target, state + first, state + last + 1);
  }
}
