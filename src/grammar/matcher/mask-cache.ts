import type { RuleSet } from '../ir/rule-set.ts';
import { SharedMasks } from './shared-masks.ts';
import { TokenAutomaton } from './token-automaton.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';

export const DEFAULT_CACHE_BYTES = 128 << 20;
/** How far one step, or the states that a running output needs, may take the cache past its cap. */
const OVERDRAFT_BYTES = 256 << 20;
/** Each row of a batch quotes a text of its own, whose states would otherwise fill the cache. */
const MOST_SPANNED_TEXTS = 8;

/** Holds a vocabulary's automaton, and starts a new one when it outgrows its cap or its grammars. */
export class MaskCache {
  readonly tokens: TokenTable;
  automaton: TokenAutomaton;
  /** Counts the automata so far. A state is good only within its own epoch. */
  epoch = 0;
  readonly #capBytes: number;
  readonly #seen = new WeakSet<RuleSet>();
  #shared: SharedMasks;
  /** What restoring running matchers took. Dropping that again at once would only repeat the work. */
  #restoredBytes = 0;
  /** Whether a grammar has been wanted again after another had taken its place. */
  #grammarsReturn = false;

  constructor(tokens: TokenTable, capBytes = DEFAULT_CACHE_BYTES) {
    this.tokens = tokens;
    this.#capBytes = capBytes;
    this.#shared = this.#newShared();
    this.automaton = new TokenAutomaton(tokens, this.#shared);
  }

  /** While grammars come one after another, the states of the last die young, which spares the collector. */
  makeRoomFor(ruleSet: RuleSet): void {
    if (!this.automaton.knows(ruleSet)) {
      if (this.#seen.has(ruleSet)) this.#grammarsReturn = true;
      const isCluttered = this.#shared.pool.spannedTexts >= MOST_SPANNED_TEXTS;
      if (isCluttered) this.#shared = this.#newShared();
      if (isCluttered || !this.#grammarsReturn) this.#startEpoch();
      this.#seen.add(ruleSet);
      // The allowance was for a grammar that may no longer be in use.
      this.#restoredBytes = 0;
    }
    this.evictIfFull();
  }

  evictIfFull(): void {
    if (this.automaton.bytes - this.#restoredBytes <= this.#capBytes) return;
    this.#shared = this.#newShared();
    this.#startEpoch();
  }

  noteRestored(bytes: number): void {
    this.#restoredBytes = Math.max(this.#restoredBytes, bytes);
    this.#grammarsReturn = true;
  }

  #newShared(): SharedMasks {
    const shared = new SharedMasks(this.tokens);
    shared.pool.meter.maxBytes = Math.max(this.#capBytes, DEFAULT_CACHE_BYTES) + OVERDRAFT_BYTES;
    return shared;
  }

  #startEpoch(): void {
    this.#shared.forgetGrammars();
    this.automaton = new TokenAutomaton(this.tokens, this.#shared);
    this.#restoredBytes = 0;
    this.#grammarsReturn = false;
    this.epoch++;
  }
}
