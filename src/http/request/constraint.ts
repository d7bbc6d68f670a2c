import * as v from 'valibot';
import { isMarkedAsLark } from '../../grammar/frontends/lark/is-lark.ts';
import { isRecord } from '../../request/is-record.ts';
import { aBoolean, aString, anObject, oneOf } from '../../request/validate.ts';
import { badRequest } from '../route-error.ts';
import type { ConstraintFields, GenerateRequest } from '../../request/request.ts';
import { words, type Field } from '../../request/wording.ts';
import type { Fields } from './fields.ts';

/** A constraint, or none, with the field that it came from. */
export type Given = [source: Field, constraint: ConstraintFields | undefined];

export const aSchema = v.union([anObject, aBoolean], 'an object, true or false');
const aFormat = v.union([oneOf('json', ''), anObject], '"json" or a schema');
// LocalAI takes the type by itself.
const aResponseFormat = v.union(
  [anObject, oneOf('text', 'json_object')],
  'an object, "text" or "json_object"',
);
const ANY_OBJECT: ConstraintFields = { format: 'json' };

/** The one constraint of a body. `others` are from the fields that only one API has, the usual one for a schema first. */
export function readConstraint(body: Fields, others: Given[]): GenerateRequest {
  const all = [readText(body, 'grammar'), ...others, readText(body, 'lark'), readText(body, 'regex')];
  const [first, second] = all.filter(([, constraint]) => constraint);
  if (second)
    throw badRequest(words`${first[0]} and ${second[0]} cannot be used together. Give one of them.`);

  const [source, constraint = {}] = first ?? [];
  body.names.set(['schema'], others[0][0].path);
  for (const name of Object.keys(constraint)) body.names.set([name], source.path);
  return {
    ...constraint,
    schemaOptions: body.pass('schemaOptions'),
    source: body.pass('source'),
    showSchema: body.pass('showSchema'),
    closeInTime: body.pass('closeInTime'),
    whenOverruled: body.pass('whenOverruled'),
  };
}

/** An empty text is no constraint. */
export function readText(fields: Fields, name: 'grammar' | 'lark' | 'regex'): Given {
  const text = fields.get(name) ?? '';
  const kind = name === 'grammar' && typeof text === 'string' && isMarkedAsLark(text) ? 'lark' : name;
  return [fields.field(name), text === '' ? undefined : { [kind]: text }];
}

/** The schema fields of OpenAI, llama.cpp and LocalAI, which their routes share. */
export function readSchemaFields(body: Fields): Given[] {
  return [
    [body.field('response_format'), readResponseFormat(body)],
    [body.field('json_schema'), constraintOf(body.get('json_schema', aSchema))],
    [body.field('grammar_json_functions'), constraintOf(body.get('grammar_json_functions', anObject))],
  ];
}

/** Ollama's `format`. */
export function readFormat(body: Fields): Given {
  const format = body.get('format', aFormat);
  return [body.field('format'), format === 'json' ? ANY_OBJECT : constraintOf(format || undefined)];
}

function readResponseFormat(body: Fields): ConstraintFields | undefined {
  const given = body.get('response_format', aResponseFormat);
  if (!isRecord(given)) return given === 'json_object' ? ANY_OBJECT : undefined;
  if (Object.keys(given).length === 0) return undefined;

  const format = body.object('response_format');
  const type = format.require('type', oneOf('text', 'json_object', 'json_schema'));
  if (type === 'text') return undefined;
  const bare = constraintOf(format.get('schema', aSchema));
  if (type === 'json_object') return bare ?? ANY_OBJECT;
  if (bare) return bare;

  return readNamedSchema(format.object('json_schema'));
}

/** OpenAI's wrapper of a schema. */
export function readNamedSchema(wrapper: Fields): ConstraintFields | undefined {
  // Every schema is strict.
  wrapper.skip('name', 'strict');
  const schema = wrapper.require('schema', aSchema);
  const description = wrapper.get('description', aString);
  // In place, since a copy would forget the digits and the order of keys that the body had.
  if (description && isRecord(schema)) schema.description ??= description;
  return constraintOf(schema);
}

export function constraintOf(schema: object | boolean | undefined): ConstraintFields | undefined {
  if (schema === undefined) return undefined;
  // As in llama.cpp, where `{}` is the usual way to ask for JSON.
  return isRecord(schema) && Object.keys(schema).length === 0 ? ANY_OBJECT : { schema };
}
