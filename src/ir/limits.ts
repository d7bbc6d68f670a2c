import { grammarError, type GrammarError } from './diagnostic.ts';

/** docs/grammar.md lists these for users. */
export const LIMITS = {
  /** UTF-16 units of source text. */
  sourceLength: 4_000_000,
  /** Groups and operators inside one another. Recursion over expressions relies on it. */
  nesting: 500,
  /** The largest bound of a repetition. */
  count: 1_000_000_000,
  /** Automaton steps for one mask, token, character or compilation. */
  work: 4_000_000,
  /** Cases and rules while one schema is normalised and written. */
  schemaWork: 1_000_000,
};

export function workLimitError(): GrammarError {
  const steps = LIMITS.work.toLocaleString('en');
  return grammarError(
    'limit_work',
    `The grammar is too ambiguous or intricate here: one step took more than the work limit of ${steps} automaton operations.`,
  );
}
