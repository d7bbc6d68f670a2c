import * as v from 'valibot';
import { isRegExp } from '../../grammar/frontends/regex/whole-regex.ts';
import { isRecord } from '../is-record.ts';
import type { ConstraintFields, ConstraintSpec, ToolFields } from '../request.ts';
import { aBoolean, anObject, aString, oneOf, type SchemasOf } from '../validate.ts';
import { field, invalidRequest, words } from '../wording.ts';
import { parseSchema, parseSchemaOptions, type Validator } from './parse-schema.ts';

const CONSTRAINTS = ['grammar', 'lark', 'schema', 'regex', 'format'] as const;
const SCHEMA_SETTINGS = ['as', 'schemaOptions', 'showSchema'] as const;

const aSchema = v.custom<object | boolean | string>(
  (value) => isRecord(value) || ['boolean', 'string', 'function'].includes(typeof value),
  'JSON Schema or a Standard Schema',
);

export const constraintFields = {
  grammar: v.optional(v.string('a string of GBNF')),
  lark: v.optional(v.string('a string of Lark')),
  schema: v.optional(aSchema),
  regex: v.optional(v.union([aString, v.custom<RegExp>(isRegExp)], 'a string or a RegExp')),
  format: v.optional(oneOf('json')),
  as: v.optional(oneOf('json', 'yaml')),
  schemaOptions: v.optional(anObject),
  showSchema: v.optional(aBoolean),
} satisfies SchemasOf<ConstraintFields>;

/** The one constraint of a request. */
export function parseConstraint(fields: ConstraintFields & ToolFields): {
  spec?: ConstraintSpec;
  validate?: Validator;
} {
  const [first, second] = CONSTRAINTS.filter((name) => fields[name] !== undefined);
  if (second)
    throw invalidRequest(
      words`A request takes one constraint, but has ${field(first)} and ${field(second)}.`,
    );

  const { grammar, lark, regex, format, schema = format && { type: 'object' } } = fields;
  if (schema !== undefined) {
    const { source, validate } = parseSchema(schema);
    return { spec: { kind: 'schema', source, options: parseSchemaOptions(fields) }, validate };
  }

  const stray = SCHEMA_SETTINGS.find(
    (name) => fields[name] !== undefined && !(name === 'schemaOptions' && fields.tools?.length),
  );
  if (stray) throw invalidRequest(words`${field(stray)} needs a ${field('schema')}.`);
  if (grammar !== undefined) return { spec: { kind: 'gbnf', source: grammar } };
  if (lark !== undefined) return { spec: { kind: 'lark', source: lark } };
  if (typeof regex === 'string') return { spec: { kind: 'regex', source: regex } };
  return { spec: regex && { kind: 'regex', source: regex.source, flags: regex.flags } };
}
