import { TokenAutomaton } from './token-automaton.ts';
import type { TokenTable } from './token-table.ts';

export const DEFAULT_CACHE_BYTES = 128 << 20;

/** Holds a vocabulary's automaton, and starts a new one when it outgrows its cap. */
export class MaskCache {
  readonly tokens: TokenTable;
  automaton: TokenAutomaton;
  /** Counts the automata so far. A state is good only within its own epoch. */
  epoch = 0;
  readonly #capBytes: number;
  /** What restoring running matchers took. Dropping that again at once would only repeat the work. */
  #restoredBytes = 0;

  constructor(tokens: TokenTable, capBytes = DEFAULT_CACHE_BYTES) {
    this.tokens = tokens;
    this.#capBytes = capBytes;
    this.automaton = new TokenAutomaton(tokens);
  }

  evictIfFull(): void {
    if (this.automaton.bytes - this.#restoredBytes <= this.#capBytes) return;
    this.automaton = new TokenAutomaton(this.tokens);
    this.#restoredBytes = 0;
    this.epoch++;
  }

  noteRestored(bytes: number): void {
    this.#restoredBytes = Math.max(this.#restoredBytes, bytes);
  }
}
