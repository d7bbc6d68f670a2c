import { Grammar, GrammarError, Matcher, Vocabulary } from '../../src/grammar/index.ts';
import { replay } from './replay.ts';
import { END_TOKEN, type Case, type Run } from './workload.ts';

export function runBridle(cases: Case[], tokenizerJson: object): Run {
  return replay(cases, () => {
    const vocabulary = Vocabulary.fromTokenizerJson(tokenizerJson, { eog: [END_TOKEN] });
    return ({ source }) => {
      try {
        return new Matcher(Grammar.fromGbnf(source), vocabulary);
      } catch (error) {
        if (error instanceof GrammarError) return undefined;
        throw error;
      }
    };
  });
}
