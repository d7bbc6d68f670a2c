import { Grammar, GrammarError } from '../../src/grammar/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import type { Corpora, SchemaCase } from '../corpora.ts';
import { runSuite, type Suite } from './suite.ts';

function schemaSuite(corpora: Corpora, file: string, required: number): Suite {
  const unsound: string[] = [];
  let refused = 0;

  function fault({ id, schema, tests }: SchemaCase): string | undefined {
    const grammar = attempt(() => Grammar.fromJsonSchema(schema));
    if (grammar instanceof GrammarError) {
      // A schema that allows nothing is an error, which is the right verdict on its invalid instances.
      const allowsNothing = grammar.diagnostics[0].code === 'schema_unsatisfiable';
      if (allowsNothing && tests.length > 0 && tests.every(({ valid }) => !valid)) return undefined;
      refused++;
      return grammar.message;
    }
    const wrong = tests.filter(({ valid, text }) => grammar.accepts(text) !== valid);
    for (const { valid, text } of wrong)
      if (!valid) unsound.push(`${id}: accepts invalid ${text.slice(0, 200)}`);
    return wrong.length > 0 ? `misjudges ${wrong[0].text.slice(0, 80)}` : undefined;
  }

  const suite = runSuite(file, corpora.schemas(file), ({ id }) => id, fault);
  return {
    ...suite,
    required,
    unsound,
    notes: [`${refused} refused; ${unsound.length} invalid instances accepted`],
  };
}

export function schemaSuites(corpora: Corpora): Suite[] {
  return [
    schemaSuite(corpora, 'json-schema-test-suite.jsonl.gz', 0.65),
    schemaSuite(corpora, 'maskbench.jsonl.gz', 0.985),
  ];
}
