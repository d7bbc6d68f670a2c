import {
  aBoolean,
  anObject,
  aString,
  invalidRequest,
  isRecord,
  oneOf,
  type FieldRules,
} from '../check-fields.ts';
import { isRegExp } from '../../grammar/frontends/regex/constraint.ts';
import type { SchemaOptions } from '../../grammar/index.ts';
import { copyAsJson, parseSchema, type Validator } from './parse-schema.ts';
import type { ConstraintFields, ConstraintSpec, ToolFields } from '../request.ts';

const CONSTRAINTS = ['grammar', 'schema', 'regex', 'format'] as const;
const SCHEMA_SETTINGS = ['as', 'schemaOptions', 'showSchema'] as const;

export const constraintRules: FieldRules<ConstraintFields> = {
  grammar: { ...aString, expected: 'a string of GBNF' },
  schema: {
    expected: 'JSON Schema or a Standard Schema',
    test: (value) => isRecord(value) || ['boolean', 'string', 'function'].includes(typeof value),
  },
  regex: {
    expected: 'a string or a RegExp',
    test: (value) => typeof value === 'string' || isRegExp(value),
  },
  format: oneOf('json'),
  as: oneOf('json', 'yaml'),
  schemaOptions: anObject,
  showSchema: aBoolean,
};

/** The one constraint of a request whose fields have passed `constraintRules`. */
export function parseConstraint(fields: ConstraintFields & ToolFields): {
  spec?: ConstraintSpec;
  validate?: Validator;
} {
  const [first, second] = CONSTRAINTS.filter((name) => fields[name] !== undefined);
  if (second) throw invalidRequest(`A request takes one constraint, but has "${first}" and "${second}".`);

  const { grammar, regex, format, schema = format && { type: 'object' } } = fields;
  if (schema !== undefined) {
    const { source, validate } = parseSchema(schema);
    return { spec: { kind: 'schema', source, options: parseSchemaOptions(fields) }, validate };
  }

  const stray = SCHEMA_SETTINGS.find(
    (name) => fields[name] !== undefined && !(name === 'schemaOptions' && fields.tools?.length),
  );
  if (stray) throw invalidRequest(`"${stray}" needs a "schema".`);
  if (grammar !== undefined) return { spec: { kind: 'gbnf', source: grammar } };
  if (typeof regex === 'string') return { spec: { kind: 'regex', source: regex } };
  return { spec: regex && { kind: 'regex', source: regex.source, flags: regex.flags } };
}

/** The grammar checks the options themselves. */
export function parseSchemaOptions({ schemaOptions = {}, as, format }: ConstraintFields): SchemaOptions {
  const given = Object.entries(copyAsJson('schemaOptions', schemaOptions)).filter(
    ([, value]) => value !== null,
  );
  const options: SchemaOptions = Object.fromEntries(given);
  if (new Set([as, options.as, format].filter(Boolean)).size > 1) {
    throw invalidRequest('"as", "schemaOptions.as" and "format" must agree on JSON or YAML.');
  }
  return as ? { ...options, as } : options;
}
