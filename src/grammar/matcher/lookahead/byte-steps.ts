import { nextBytes } from '../../automata/terms/bytes.ts';
import type { State } from '../../automata/earley/frame.ts';
import type { Tracker } from '../../automata/memory/tracker.ts';

const ENTRY_BYTES = 48;

/** The tracker as an automaton over bytes. It follows text only, never token references. */
export class ByteSteps {
  readonly #tracker: Tracker;
  readonly #targets = new Map<number, State | null>();
  readonly #candidates = new Map<State, Uint8Array>();

  constructor(tracker: Tracker) {
    this.#tracker = tracker;
  }

  after(state: State, byte: number): State | null {
    const key = 256 * state.id + byte;
    let target = this.#targets.get(key);
    if (target === undefined) {
      this.#targets.set(key, (target = this.#tracker.after(state, Uint8Array.of(byte)) ?? null));
      if (target) this.#tracker.keep(target);
      this.#tracker.pool.meter.bytes += ENTRY_BYTES;
    }
    return target;
  }

  /** Every byte that may come next, and perhaps some that may not, in rising order. */
  candidates(state: State): Uint8Array {
    let candidates = this.#candidates.get(state);
    if (candidates) return candidates;
    const { pool } = this.#tracker;
    this.#candidates.set(state, (candidates = nextBytes(pool, state.parts)));
    pool.meter.bytes += 4 * ENTRY_BYTES + candidates.length;
    return candidates;
  }
}
