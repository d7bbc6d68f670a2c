import type { Grammar, Matcher } from '../grammar/index.ts';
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
  /** The text that the grammar had read when it came into force. Undefined while the output is free. */
  textAtStart(): string | undefined;
}

export function grammarConstraint(grammar: Grammar, matcher: Matcher, lookahead: Lookahead): Constraint {
  return {
    mask: () => matcher.mask(),
    accept: (token) => matcher.accept(token),
    isComplete: () => matcher.isComplete,
    isExhausted: () => lookahead.isFinished(positionOf(matcher)),
    isSentence: (text) => grammar.accepts(text),
    textAtStart: () => '',
  };
}

/** Has no state. */
export function freeConstraint(mask: Uint32Array): Constraint {
  return {
    mask: () => mask,
    accept: () => true,
    isComplete: () => true,
    isExhausted: () => false,
    isSentence: () => true,
    textAtStart: () => undefined,
  };
}
