import type { Grammar, Matcher, Vocabulary } from '../grammar/index.ts';
import { positionOf } from '../grammar/matcher.ts';
import type { Lookahead } from '../matcher/lookahead/lookahead.ts';

/** What the loop asks of a grammar, or of the lack of one. Lives for one generation. */
export interface Constraint {
  /** The tokens that may come next; good until the next call. */
  mask(): Uint32Array;
  accept(token: number): boolean;
  /** Whether the output so far is a whole answer. */
  isComplete(): boolean;
  /** Whether only an end token could follow the output so far. */
  isExhausted(): boolean;
  /** Whether `text` would be a whole answer. */
  isSentence(text: string): boolean;
}

export function grammarConstraint(grammar: Grammar, matcher: Matcher, lookahead: Lookahead): Constraint {
  return {
    mask: () => matcher.mask(),
    accept: (token) => matcher.accept(token),
    isComplete: () => matcher.isComplete,
    isExhausted: () => lookahead.isFinished(positionOf(matcher)),
    isSentence: (text) => grammar.accepts(text),
  };
}

/** Any text and any end token, but no other control token and no padding id. Has no state, so can be shared. */
export function freeConstraint(vocabulary: Vocabulary): Constraint {
  const mask = new Uint32Array(Math.ceil(vocabulary.size / 32));
  for (let id = 0; id < vocabulary.size; id++) {
    const isText = !vocabulary.isControl(id) && vocabulary.bytesOf(id).length > 0;
    if (isText || vocabulary.isEnd(id)) mask[id >> 5] |= 1 << id;
  }
  return {
    mask: () => mask,
    accept: () => true,
    isComplete: () => true,
    isExhausted: () => false,
    isSentence: () => true,
  };
}
