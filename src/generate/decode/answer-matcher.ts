import type { Grammar, Matcher } from '../../grammar/index.ts';
import { ruleSetOf } from '../../grammar/grammar.ts';
import { positionOf } from '../../grammar/matcher.ts';
import type { Lookahead } from '../../grammar/matcher/lookahead/lookahead.ts';
import type { Position } from '../../grammar/matcher/position.ts';
import { afterText } from '../../grammar/matcher/triggers/replay.ts';
import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import { fragmentTokens, type Encode } from './fragment-tokens.ts';

/** What stays the same for every output under one grammar on one model. */
export interface GrammarSetting {
  grammar: Grammar;
  lookahead: Lookahead;
  encode: Encode;
  /** The grammar waits for a trigger, so an answer is free text and then perhaps a sentence. */
  isLazy: boolean;
}

/** Follows one answer through its grammar. */
export class AnswerMatcher {
  readonly setting: GrammarSetting;
  readonly #matcher: Matcher;
  #accepted: number[] = [];

  constructor(setting: GrammarSetting, matcher: Matcher) {
    this.setting = setting;
    this.#matcher = matcher;
  }

  get position(): Position {
    return positionOf(this.#matcher);
  }

  get isInForce(): boolean {
    return this.#matcher.isTriggered;
  }

  /** Whether the output so far is a whole answer. */
  get isComplete(): boolean {
    return this.#matcher.isComplete;
  }

  /** Whether only an end token could follow. */
  get isExhausted(): boolean {
    return this.isInForce && this.setting.lookahead.isFinished(this.position);
  }

  /** The tokens that may come next; good until the next call. */
  mask(): Uint32Array {
    return this.#matcher.mask();
  }

  accept(token: number): void {
    if (!this.#matcher.accept(token))
      throw new Error(`The matcher refused token ${token}, which it had allowed.`);
    this.#accepted.push(token);
  }

  rollback(tokens: number): void {
    this.#matcher.rollback(tokens);
    this.#accepted.length -= tokens;
  }

  /** Whether `text`, which the output starts with, would be a whole answer. */
  isSentence(text: string): boolean {
    const { grammar, lookahead, encode, isLazy } = this.setting;
    if (!isLazy) return grammar.accepts(text);
    // Only a matcher knows where the grammar began, so one is taken back to where the text was cut.
    const { table } = lookahead;
    const accepted = this.#accepted;
    const bytes = new TextEncoder().encode(text);
    let [kept, end] = [0, 0];
    while (kept < accepted.length && end + table.bytesOf(accepted[kept]).length <= bytes.length)
      end += table.bytesOf(accepted[kept++]).length;
    const rewound = this.#matcher.clone();
    rewound.rollback(accepted.length - kept);
    if (end === bytes.length) return rewound.isComplete;
    const rest = fragmentTokens(table, encode, accepted.slice(0, kept), bytes.subarray(end));
    return rest.length > 0 && rest.every((token) => rewound.accept(token)) && rewound.isComplete;
  }

  /** Asked as the grammar comes into force: the shortest end of the output that leads to the matcher's state. */
  triggerText(): string {
    const { grammar, lookahead } = this.setting;
    const last = this.#accepted.at(-1);
    if (last === undefined) return '';
    const bytes = Uint8Array.from(this.#accepted.flatMap((token) => [...lookahead.table.bytesOf(token)]));
    const { automaton, state } = this.position.locate();
    const start = automaton.start(ruleSetOf(grammar));
    const found = bytes.findLastIndex((_, at) => afterText(automaton, start, bytes.subarray(at)) === state);
    // A token reference is matched by the token, not by its bytes.
    const read = found === -1 ? lookahead.table.bytesOf(last) : bytes.subarray(found);
    return verbatimDecoder().decode(read, { stream: true });
  }
}
