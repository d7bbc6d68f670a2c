import { Matcher, type Grammar, type Vocabulary } from '../grammar/index.ts';

/** What the loop asks of a grammar, or of the lack of one. Lives for one generation. */
export interface Constraint {
  /** The tokens that may come next; good until the next call. */
  mask(): Uint32Array;
  accept(token: number): boolean;
  /** Whether only an end token could follow the output so far. */
  isExhausted(): boolean;
  /** Whether `text` would be a whole answer. */
  isSentence(text: string): boolean;
}

/** Throws a `GrammarError` if the grammar does not fit the vocabulary. */
export function grammarConstraint(grammar: Grammar, vocabulary: Vocabulary): Constraint {
  const matcher = new Matcher(grammar, vocabulary);
  return {
    mask: () => matcher.mask(),
    accept: (token) => matcher.accept(token),
    isExhausted: () => matcher.isComplete && allowsOnlyEnd(matcher.mask(), vocabulary),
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
  return { mask: () => mask, accept: () => true, isExhausted: () => false, isSentence: () => true };
}

function allowsOnlyEnd(mask: Uint32Array, vocabulary: Vocabulary): boolean {
  for (let id = 0; id < vocabulary.size; id++) {
    if ((mask[id >> 5] & (1 << id)) !== 0 && !vocabulary.isEnd(id)) return false;
  }
  return true;
}
