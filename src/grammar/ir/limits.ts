import { grammarError, type GrammarError } from './diagnostic.ts';

/** docs/limits.md lists these for users. */
export const LIMITS = {
  /** UTF-16 units of source text. */
  sourceLength: 4_000_000,
  /** UTF-16 units of the text that strings are quoted from. */
  quotedLength: 200_000,
  /** Lexemes of GBNF, or characters of a regex. Each takes some hundreds of bytes once parsed. */
  items: 1_000_000,
  /** Definitions in GBNF. */
  rules: 100_000,
  /** Tools in one list. */
  tools: 10_000,
  /** Groups and operators inside one another. Recursion over expressions relies on it. */
  nesting: 500,
  /** The largest bound of a repetition. */
  count: 1_000_000_000,
  /** Automaton steps for one mask, token, character or compilation. */
  work: 4_000_000,
  /** The estimated size of the automaton states that one such operation, or one whole text, adds. */
  newStateBytes: 160 << 20,
  /** Cases and rules while one schema, or one list of tools, is normalised and written. */
  schemaWork: 1_000_000,
  /** Diagnostics of each severity that are reported. */
  diagnostics: 1000,
};

export function workLimitError(): GrammarError {
  const steps = LIMITS.work.toLocaleString('en');
  return grammarError(
    'limit_work',
    `The grammar is too ambiguous or intricate here: one step took more than the work limit of ${steps} automaton operations.`,
  );
}

export function stateLimitError(): GrammarError {
  return grammarError(
    'limit_states',
    `The grammar needs more automaton states here than the limit of ${LIMITS.newStateBytes >> 20} MB for one step, or than its cache has room for.`,
  );
}

/** No engine tells how much stack is left, and a worker may have too little for what the nesting limit allows. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /^(Maximum call stack|too much recursion)/.test(error.message);
}

export function stackLimitError(): GrammarError {
  return grammarError('limit_nesting', "The grammar nests deeper than the limit of this thread's stack.");
}

/** Runs work that recurses over a grammar and leaves nothing behind if it fails. */
export function withinStack<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw isStackOverflow(error) ? stackLimitError() : error;
  }
}
