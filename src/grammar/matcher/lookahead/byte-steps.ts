import { firstByte } from '../../automata/terms/bytes.ts';
import { edgesOf } from '../../automata/terms/derivatives.ts';
import type { Recogniser } from '../../automata/earley/recogniser.ts';
import type { State } from '../../automata/earley/frame.ts';

const ENTRY_BYTES = 48;

/** The recogniser as an automaton over bytes. It follows text only, never token references. */
export class ByteSteps {
  readonly #recogniser: Recogniser;
  readonly #targets = new Map<number, State | null>();
  readonly #candidates = new Map<State, Uint8Array>();
  readonly #scratch = new Uint8Array(256);

  constructor(recogniser: Recogniser) {
    this.#recogniser = recogniser;
  }

  after(state: State, byte: number): State | null {
    const key = 256 * state.id + byte;
    let target = this.#targets.get(key);
    if (target === undefined) {
      const items = this.#recogniser.scan(state, Uint8Array.of(byte));
      this.#targets.set(key, (target = items.length > 0 ? this.#recogniser.close(items) : null));
      this.#recogniser.pool.meter.bytes += ENTRY_BYTES;
    }
    return target;
  }

  /** Every byte that may come next, and perhaps some that may not, in rising order. */
  candidates(state: State): Uint8Array {
    let candidates = this.#candidates.get(state);
    if (candidates) return candidates;
    const { pool } = this.#recogniser;
    const bytes = this.#scratch.fill(0);
    for (const { rest } of state.parts) {
      for (const { from, to } of edgesOf(pool, rest)) bytes.fill(1, firstByte(from), firstByte(to) + 1);
    }
    let count = 0;
    for (let byte = 0; byte < bytes.length; byte++) if (bytes[byte]) bytes[count++] = byte;
    this.#candidates.set(state, (candidates = bytes.slice(0, count)));
    pool.meter.bytes += 4 * ENTRY_BYTES + count;
    return candidates;
  }
}
