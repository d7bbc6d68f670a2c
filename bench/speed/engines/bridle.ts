import { Grammar, GrammarError, Matcher, Vocabulary } from '../../../src/grammar/index.ts';
import type { Engine } from '../replay.ts';
import { END_TOKEN, type Case } from '../workload.ts';

export const vocabularyOf = (tokenizerJson: object): Vocabulary =>
  Vocabulary.fromTokenizerJson(tokenizerJson, { eog: [END_TOKEN] });

export function matcherOf({ kind, source }: Case, vocabulary: Vocabulary): Matcher | undefined {
  try {
    return new Matcher(
      kind === 'gbnf' ? Grammar.fromGbnf(source) : Grammar.fromJsonSchema(source),
      vocabulary,
    );
  } catch (error) {
    if (error instanceof GrammarError) return undefined;
    throw error;
  }
}

export const bridle: Engine = (tokenizerText) => {
  const vocabulary = vocabularyOf(JSON.parse(tokenizerText) as object);
  return (testCase) => matcherOf(testCase, vocabulary);
};
