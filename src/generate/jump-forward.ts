import type { Matcher } from '../grammar/index.ts';
import { positionOf } from '../grammar/matcher.ts';
import type { Lookahead } from '../matcher/lookahead/lookahead.ts';
import { fragmentTokens, type Encode } from './fragment-tokens.ts';

/** Says what need not be asked of the model, because the grammar leaves it no choice. */
export class JumpForward {
  readonly #matcher: Matcher;
  readonly #lookahead: Lookahead;
  readonly #encode: Encode;

  constructor(matcher: Matcher, lookahead: Lookahead, encode: Encode) {
    this.#matcher = matcher;
    this.#lookahead = lookahead;
    this.#encode = encode;
  }

  /** Whether the model could only write an end token now. */
  get isAtEnd(): boolean {
    const { table, banned } = this.#lookahead;
    return (
      this.#lookahead.isFinished(positionOf(this.#matcher)) && table.ends.some((end) => !banned.has(end))
    );
  }

  /** Tokens that come next after the output `written`. More may be forced once these have been accepted. */
  forcedTokens(written: readonly number[]): number[] {
    const reference = this.#lookahead.forcedReference(positionOf(this.#matcher));
    const tokens = reference === undefined ? this.#forcedText(written) : [reference];
    // The sampler then finds another spelling, or reports that the bans leave none.
    const firstBanned = tokens.findIndex((token) => this.#lookahead.banned.has(token));
    return firstBanned === -1 ? tokens : tokens.slice(0, firstBanned);
  }

  /** Holds back the last tokens where the model might write a longer one, such as `orderId` for `order`. */
  #forcedText(written: readonly number[]): number[] {
    const { table } = this.#lookahead;
    const { bytes, settledBytes } = this.#lookahead.forcedText(positionOf(this.#matcher));
    if (settledBytes === 0) return [];
    let end = 0;
    return fragmentTokens(table, this.#encode, written, bytes).filter(
      (token) => (end += table.bytesOf(token).length) <= settledBytes,
    );
  }
}
