import { Grammar, GrammarError, Matcher, Vocabulary } from '../../../src/grammar/index.ts';
import type { Engine, Follower } from '../replay.ts';
import { END_TOKEN, type Case } from '../workload.ts';

export const vocabularyOf = (tokenizerJson: object): Vocabulary =>
  Vocabulary.fromTokenizerJson(tokenizerJson, { eog: [END_TOKEN] });

const NO_TOKENS = new Uint32Array(0);

function orIfRefused<Fallback>(error: unknown, fallback: Fallback): Fallback {
  if (error instanceof GrammarError) return fallback;
  throw error;
}

export function matcherOf({ kind, source }: Case, vocabulary: Vocabulary): Matcher | undefined {
  try {
    return new Matcher(
      kind === 'gbnf' ? Grammar.fromGbnf(source) : Grammar.fromJsonSchema(source),
      vocabulary,
    );
  } catch (error) {
    return orIfRefused(error, undefined);
  }
}

/** A mask over the work budget counts as a rejected token, as it does for llguidance. */
export const followerOf = (matcher: Matcher): Follower => ({
  mask() {
    try {
      return matcher.mask();
    } catch (error) {
      return orIfRefused(error, NO_TOKENS);
    }
  },
  accept: (token) => matcher.accept(token),
  reset: () => matcher.reset(),
});

export const bridle: Engine = (tokenizerText) => {
  const vocabulary = vocabularyOf(JSON.parse(tokenizerText) as object);
  return (testCase) => {
    const matcher = matcherOf(testCase, vocabulary);
    return matcher && followerOf(matcher);
  };
};
