import { checkGbnf, Grammar, GrammarError, Matcher, Vocabulary } from '../../src/grammar/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import type { Corpora } from '../corpora.ts';
import { misjudged, runSuite, type Suite } from './suite.ts';

/** A grammar with llama.cpp's verdicts on it. */
interface Verdicts {
  grammar: string;
  parses: boolean;
  accepts?: string[];
  rejects?: string[];
}

/** The files that are faulty in themselves, and the error that each must get. */
const FAULTY_FILES: Record<string, string> = {
  'sqlite_select.gbnf': 'rule_undefined',
  'deterministic_yaml.gbnf': 'syntax_unexpected',
};

const warnsOfLlama = ({ diagnostics }: Grammar): boolean =>
  diagnostics.some(({ code }) => code.startsWith('llama_') && code !== 'llama_count_dropped');

/** We may differ from llama.cpp only in the ways that docs/gbnf.md lists, and must then say so. */
function caseFault({ grammar: source, parses, accepts = [], rejects }: Verdicts): string | undefined {
  const grammar = attempt(() => Grammar.fromGbnf(source));
  if (grammar instanceof GrammarError) {
    const hasNoSentence = grammar.diagnostics[0].code === 'root_matches_nothing' && accepts.length === 0;
    return parses && !hasNoSentence ? grammar.message : undefined;
  }
  // llama.cpp's sentences here lie past a bound that it dropped and we keep.
  if (grammar.diagnostics.some(({ code }) => code === 'llama_count_dropped'))
    return misjudged(grammar, [], accepts);
  if (parses)
    return warnsOfLlama(grammar) ? 'says that llama.cpp refuses it' : misjudged(grammar, accepts, rejects);
  // With no vocabulary llama.cpp refuses every token's spelling; here a matcher does.
  const bare = Vocabulary.fromPieces([Uint8Array.of(0)], { eog: [1] });
  const needsVocabulary = attempt(() => new Matcher(grammar, bare)) instanceof GrammarError;
  return warnsOfLlama(grammar) || needsVocabulary ? undefined : 'does not say that llama.cpp refuses it';
}

function fileFault({ name, source }: { name: string; source: string }): string | undefined {
  const errors = checkGbnf(source).filter(({ severity }) => severity === 'error');
  if (name in FAULTY_FILES) {
    return errors.some(({ code }) => code === FAULTY_FILES[name]) ? undefined : `lacks ${FAULTY_FILES[name]}`;
  }
  return errors[0]?.message;
}

export function gbnfSuites(corpora: Corpora): Suite[] {
  const cases = JSON.parse(corpora.text('gbnf-cases.json')) as Verdicts[];
  return [
    runSuite('gbnf-cases.json', cases, ({ grammar }) => JSON.stringify(grammar), caseFault),
    ...['gbnf', 'gbnf-wild'].map((folder) =>
      runSuite(`${folder}/`, corpora.grammars(folder), ({ name }) => name, fileFault),
    ),
  ];
}
