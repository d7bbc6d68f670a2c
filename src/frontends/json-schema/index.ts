import { optional, sequence } from '../../ir/build.ts';
import { grammarError, GrammarError, type Diagnostic } from '../../ir/diagnostic.ts';
import type { Constraint, Expression } from '../../ir/expression.ts';
import { Shortest } from '../../ir/shortest.ts';
import { findContradiction } from './contradiction.ts';
import { Place } from './document/place.ts';
import { References } from './document/references.ts';
import { Source } from './document/source.ts';
import { Normaliser } from './normaliser.ts';
import { optionFault, settingsOf, type SchemaOptions } from './options.ts';
import { Report } from './report.ts';
import { jsonLayout } from './text/json-layout.ts';
import { Writer } from './text/writer.ts';
import { yamlLayout } from './text/yaml-layout.ts';

export type { SchemaOptions };

/** @throws {GrammarError} */
export function readJsonSchema(
  schema: unknown,
  options: SchemaOptions,
): { constraint: Constraint; diagnostics: () => Diagnostic[] } {
  const fault = optionFault(options);
  if (fault) throw grammarError('option_invalid', fault);
  const settings = settingsOf(options);
  const place = new Place(new Source(schema, ''));
  const report = new Report(place, settings.unsupported === 'ignore');
  const reader = new Normaliser(place, new References(place, settings.documents), report);
  const writer = new Writer(reader, settings);
  const layout = settings.as === 'yaml' ? yamlLayout() : jsonLayout(settings.whitespace);
  const textOf = (subschema: Place): Expression => writer.write(reader.formulaOf(subschema), layout);

  const shortest = new Shortest(reader.judge.measure);
  const isDead = (body: Expression): boolean => {
    shortest.add([{ name: 'probe', body }]);
    return shortest.of(body) === Infinity;
  };

  try {
    const text = textOf(place);
    if (report.hasErrors) throw new GrammarError(report.diagnostics());
    if (isDead(text)) {
      throw report.fail(
        'schema_unsatisfiable',
        ...findContradiction(reader, place, (subschema) => isDead(textOf(subschema))),
      );
    }
    reader.judge.forget();
    const root = { name: 'root', body: settings.as === 'yaml' ? sequence([text, optional('\n')]) : text };
    return {
      constraint: { root, source: place.source.text, shortest },
      diagnostics: () => report.diagnostics(),
    };
  } catch (error) {
    // The automata do not know which schema they were working on.
    if (!(error instanceof GrammarError) || error.diagnostics[0].code !== 'limit_work') throw error;
    throw report.fail(
      'limit_work',
      reader.here,
      'has patterns, formats or bounds whose combination takes more than the work limit.',
    );
  }
}
