import { optional, sequence } from '../../ir/build.ts';
import { grammarError, GrammarError, type Diagnostic } from '../../ir/diagnostic.ts';
import type { Expression } from '../../ir/expression.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import { withinStack } from '../../ir/limits.ts';
import { Shortest } from '../../ir/shortest.ts';
import { findContradiction } from './contradiction.ts';
import { SchemaPlace } from './document/place.ts';
import { References } from './document/references.ts';
import { SchemaDocument } from './document/schema-document.ts';
import { Normaliser } from './normaliser.ts';
import { optionFault, settingsOf, SOURCE_TO_COME, type SchemaOptions } from './options.ts';
import { SchemaReport, type SchemaBudget } from './report.ts';
import { jsonLayout } from './text/json-layout.ts';
import type { Layout } from './text/layout.ts';
import { Writer } from './text/writer.ts';
import { yamlLayout } from './text/yaml-layout.ts';
import { warnOfUnwritable } from './unwritable.ts';
import { ANY, placeOf } from './values/formula.ts';

export type { SchemaOptions };

/** For front ends that hold a schema's values inside text of their own. */
export interface Spelling {
  onlyObjects?: boolean;
  budget?: SchemaBudget;
  /** Takes the place of `json`, and calls `refuse` for a value that it cannot write. */
  layout?(refuse: (cause: string) => void, json: Layout): Layout;
}

const NEEDS_EXTRAS =
  "allows only objects with undeclared properties, which `extraProperties: 'forbid'` rules out. Declare them, or set it to 'allow'.";

const NEEDS_SPAN =
  'needs a quote, and no span of the source fits it. Let the value be null or left out, loosen its conditions, or give another `source`.';

function hasValuesWith(
  options: SchemaOptions,
  place: SchemaPlace,
  references: References,
  { onlyObjects }: Spelling,
): boolean {
  try {
    readJsonSchemaAt(place, references, { ...options, unsupported: 'ignore' }, { onlyObjects });
    return true;
  } catch (error) {
    if (error instanceof GrammarError) return false;
    throw error;
  }
}

interface Reading {
  ruleSet: RuleSet;
  diagnostics: () => Diagnostic[];
}

/** @throws {GrammarError} */
export function readJsonSchema(schema: unknown, options: SchemaOptions, spelling: Spelling = {}): Reading {
  return withinStack(() => {
    const fault = optionFault(options);
    if (fault) throw grammarError('option_invalid', fault);
    const place = new SchemaPlace(new SchemaDocument(schema, ''));
    return read(place, new References(place, options.documents ?? {}), options, spelling);
  });
}

/** Reads any schema of a document that is parsed already. */
export function readJsonSchemaAt(
  place: SchemaPlace,
  references: References,
  options: SchemaOptions,
  spelling: Spelling,
): Reading {
  return withinStack(() => read(place, references, options, spelling));
}

function read(
  place: SchemaPlace,
  references: References,
  options: SchemaOptions,
  spelling: Spelling,
): Reading {
  const settings = settingsOf(options);
  const report = new SchemaReport(place, settings.unsupported === 'ignore', spelling.budget);
  const reader = new Normaliser(place, references, report, options.source);
  const writer = new Writer(reader, settings);
  const usual = settings.as === 'yaml' ? yamlLayout() : jsonLayout(settings.whitespace);
  const textOf = (subschema: SchemaPlace): Expression => writer.write(reader.formulaOf(subschema), usual);
  const spelt = (): Expression => {
    const { formulas } = reader;
    const kind = spelling.onlyObjects
      ? formulas.schema(new SchemaPlace(new SchemaDocument({ type: 'object' }, '')))
      : ANY;
    const layout = spelling.layout?.((cause) => report.unsupported(reader.here, cause), usual);
    const text = writer.write(formulas.and(reader.formulaOf(place), kind), layout ?? usual);
    // Built now, so that what the layout refuses is met now.
    return layout && text.kind === 'deferred' ? text.expand() : text;
  };

  const shortest = new Shortest(reader.judge.measure);
  const isDead = (body: Expression): boolean => shortest.of(body) === Infinity;

  try {
    const text = spelt();
    if (report.hasErrors) throw new GrammarError(report.diagnostics());
    if (isDead(text)) {
      const [culprit, cause] = findContradiction(reader, place, (subschema) => isDead(textOf(subschema)));
      const wouldLive = (other: SchemaOptions): boolean => hasValuesWith(other, place, references, spelling);
      const { source } = options;
      if (typeof source === 'string' && wouldLive({ ...options, source: SOURCE_TO_COME }))
        throw report.fail('quote_unsatisfiable', culprit, NEEDS_SPAN);
      const needsExtras = settings.extraProperties === 'forbid' && wouldLive({ source });
      throw report.fail('schema_unsatisfiable', culprit, needsExtras ? NEEDS_EXTRAS : cause);
    }
    reader.judge.forget();
    const root = { name: 'root', body: settings.as === 'yaml' ? sequence([text, optional('\n')]) : text };
    return {
      ruleSet: { root, source: place.source.text, hasEscapes: true, shortest },
      diagnostics() {
        const mayBeEmpty = spelling.onlyObjects ? placeOf(reader.formulaOf(place)) : undefined;
        warnOfUnwritable(reader, writer.texts, isDead, mayBeEmpty);
        return report.diagnostics();
      },
    };
  } catch (error) {
    // The automata do not know which schema they were working on.
    const code = error instanceof GrammarError ? error.diagnostics[0].code : undefined;
    if (code !== 'limit_work' && code !== 'limit_states') throw error;
    throw report.fail(
      code,
      reader.here,
      `has patterns, formats or bounds whose combination takes more than the ${code === 'limit_work' ? 'work' : 'state'} limit.`,
    );
  }
}
