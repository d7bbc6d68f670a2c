import { Item, type Frame, type State } from '../automata/earley/frame.ts';
import type { Recogniser } from '../automata/earley/recogniser.ts';
import type { TokenTest } from '../automata/terms/term.ts';
import type { SharedMasks } from './shared-masks.ts';
import { merge, type TokenSet } from './token-set.ts';
import { Role, type TokenTable } from '../vocabulary/token-table.ts';
import { afterContinuation, BETWEEN_CHARACTERS, INVALID, utf8After } from '../vocabulary/utf8.ts';

/** How many tokens in a row may each end within a character. */
const LONGEST_SPLIT_RUN = 8;

/**
 * Matches token references. Their tokens may split a character, so one that does is allowed only
 * where further token references can finish it.
 */
export class NamedTokens {
  readonly #tokens: TokenTable;
  readonly #recogniser: Recogniser;
  readonly #byUtf8: SharedMasks['byUtf8'];

  constructor(tokens: TokenTable, recogniser: Recogniser, { byUtf8 }: SharedMasks) {
    this.#byUtf8 = byUtf8;
    this.#tokens = tokens;
    this.#recogniser = recogniser;
  }

  /** None of the sets is empty. */
  allowedIn(state: State): TokenSet[] {
    return state.tokens.flatMap((item): TokenSet[] => {
      const { id, negated, utf8 } = item.rest.payload as TokenTest;
      if (!negated) return this.#utf8After(item, id) === INVALID ? [] : [Int32Array.of(id)];
      const groups = [...this.#textTokensFrom(utf8)].filter(([after]) => this.#canFinish(item.frame, after));
      const mask = new Uint32Array(this.#tokens.wordCount);
      for (const [, group] of groups) merge(mask, group);
      if (id >= 0) mask[id >> 5] &= ~(1 << id);
      return mask.some(Boolean) ? [mask] : [];
    });
  }

  /** The items after `token` has matched references, ready for the recogniser's `close`. */
  scan(state: State, token: number): Item[] {
    const { pool } = this.#recogniser;
    return state.tokens.flatMap((item) => {
      const utf8 = this.#utf8After(item, token);
      if (utf8 === INVALID) return [];
      if (utf8 === BETWEEN_CHARACTERS) return [new Item(pool.empty, item.frame)];
      const next = this.#recogniser.resume(item.frame).tokens;
      return next.map(
        ({ rest, frame }) => new Item(pool.token({ ...(rest.payload as TokenTest), utf8 }), frame),
      );
    });
  }

  /** `INVALID` if the reference does not allow the token. */
  #utf8After({ rest, frame }: Item, token: number): number {
    const { id, negated, utf8 } = rest.payload as TokenTest;
    if (negated ? token === id || this.#tokens.roles[token] !== Role.Text : token !== id) return INVALID;
    const after = utf8After(utf8, this.#tokens.bytesOf(token));
    return this.#canFinish(frame, after) ? after : INVALID;
  }

  #canFinish(frame: Frame, utf8: number, run = 0): boolean {
    if (utf8 === BETWEEN_CHARACTERS) return true;
    if (utf8 === INVALID || run === LONGEST_SPLIT_RUN) return false;
    return this.#recogniser.resume(frame).tokens.some((next) => {
      this.#recogniser.pool.meter.spend(1);
      const { id, negated } = next.rest.payload as TokenTest;
      const after = negated ? afterContinuation(utf8) : utf8After(utf8, this.#tokens.bytesOf(id));
      return this.#canFinish(next.frame, after, run + 1);
    });
  }

  #textTokensFrom(before: number): Map<number, Uint32Array> {
    let groups = this.#byUtf8.get(before);
    if (groups) return groups;
    this.#byUtf8.set(before, (groups = new Map<number, Uint32Array>()));
    for (const id of this.#tokens.trie.tokens) {
      const after = utf8After(before, this.#tokens.bytesOf(id));
      let group = groups.get(after);
      if (!group) groups.set(after, (group = new Uint32Array(this.#tokens.wordCount)));
      group[id >> 5] |= 1 << id;
    }
    this.#recogniser.pool.meter.hold(4 * this.#tokens.wordCount * groups.size, true);
    return groups;
  }
}
