/** What ends the free text of a lazy grammar. The grammar reads the trigger's own text too. */
export type Trigger = (
  | {
      /**
       * - `word`: the text occurs.
       * - `pattern`: the regex is found. The grammar starts at its first non-empty group, or else at the match.
       * - `pattern_full`: likewise, but the regex must match the whole output so far.
       */
      type: 'word' | 'pattern' | 'pattern_full';
      value: string;
    }
  | {
      /** The token is generated. It is given by its id or its spelling. */
      type: 'token';
      value: number | string;
    }
) & {
  /** Fires only at the very start of the output. Default: anywhere. */
  atStart?: boolean;
};

export interface MatcherOptions {
  /** Leave the output free until one of these fires. With none, the grammar holds from the first token. */
  triggers?: readonly Trigger[];
  /** Control tokens, by id or spelling, that the free text may hold. A spelling of anything else is just text. */
  preservedTokens?: readonly (number | string)[];
}
