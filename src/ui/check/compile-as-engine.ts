import { placeIn, placingFaults } from '../../grammar/frontends/documents/document.ts';
import { SOURCE_TO_COME } from '../../grammar/frontends/json-schema/options.ts';
import { checkTools } from '../../grammar/frontends/tools/check-tools.ts';
import { compile, compileReply } from '../../generate/compile-reply.ts';
import { parseSchemaOptions } from '../../request/parse/parse-schema.ts';
import { ruleSetOf, type Grammar } from '../../grammar/grammar.ts';
import { fieldsWith, type Constraint } from '../constraint.ts';
import { readDocument } from '../read-document.ts';
import type { Compiled } from './compiled.ts';

/** Compiles a constraint with the engine's own code and defaults, so that the two never disagree. */
export async function compileAsEngine(constraint: Constraint, quoted = SOURCE_TO_COME): Promise<Compiled> {
  const { kind, source } = constraint;
  if (kind !== 'schema' && kind !== 'tools') {
    const grammar = compile({ kind, source });
    return { ruleSet: ruleSetOf(grammar), diagnostics: grammar.diagnostics };
  }
  const document = await readDocument(kind, source);
  const fields = fieldsWith(constraint, document.json);
  const { tools = [], toolFormat: format = 'json' } = fields;
  const options = { ...parseSchemaOptions(fields), source: quoted };
  const grammar = placingFaults(document, (): Grammar => {
    if (kind === 'schema') return compile({ kind, source: document.json, options });
    // One call and nothing else: were prose allowed, almost every test string would match.
    const setup = { ...checkTools(tools), format, choice: 'required', schemaOptions: options } as const;
    return compileReply({ kind, setup }).grammar;
  });
  return {
    ruleSet: ruleSetOf(grammar),
    diagnostics: placeIn(document, grammar.diagnostics),
    spanOf: document.spanOf,
    toolCount: kind === 'tools' ? tools.length : undefined,
  };
}
