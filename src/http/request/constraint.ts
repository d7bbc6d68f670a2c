import { aBoolean, anObject, aString, invalidRequest, isRecord, oneOf } from '../../request/check-fields.ts';
import type { ConstraintFields, GenerateRequest } from '../../request/request.ts';
import type { Fields } from './fields.ts';
import { either } from './rules.ts';

/** A constraint, or none, under the quoted name of the field that it came from. */
export type Given = [name: string, constraint: ConstraintFields | undefined];

const aSchema = either(anObject, aBoolean);
const ANY_OBJECT: ConstraintFields = { format: 'json' };

/** The one constraint of a body. `others` are from the fields that only one API has. */
export function readConstraint(body: Fields, others: Given[], tools: GenerateRequest = {}): GenerateRequest {
  const regex = body.get<string>('regex', aString);
  const all: Given[] = [readGrammar(body), ...others, ['"regex"', regex ? { regex } : undefined]];
  const [first, second] = all.filter(([, constraint]) => constraint);
  if (second) throw invalidRequest(`${first[0]} and ${second[0]} cannot be used together. Give one of them.`);

  const [name, constraint] = first ?? [];
  if ((constraint?.grammar || constraint?.regex) && tools.tools) {
    throw invalidRequest(`${name} and "tools" cannot be used together. Give one of them.`);
  }
  return {
    ...constraint,
    schemaOptions: body.getFor('schemaOptions', 'schema_options'),
    showSchema: body.getFor('showSchema', 'show_schema'),
    closeInTime: body.get('close_in_time', aBoolean),
  };
}

export function readGrammar(fields: Fields): Given {
  const grammar = fields.get<string>('grammar', aString);
  return [fields.quote('grammar'), grammar ? { grammar } : undefined];
}

/** The schema fields of OpenAI, llama.cpp and LocalAI, which their routes share. */
export function readSchemaFields(body: Fields): Given[] {
  return [
    ['"response_format"', readResponseFormat(body)],
    ['"json_schema"', constraintOf(body.get('json_schema', aSchema))],
    ['"grammar_json_functions"', constraintOf(body.get('grammar_json_functions', anObject))],
  ];
}

/** Ollama's `format`. */
export function readFormat(body: Fields): Given {
  const format = body.get<string | object>('format', either(oneOf('json', ''), anObject));
  if (typeof format === 'string') return ['"format"', format === 'json' ? ANY_OBJECT : undefined];
  return ['"format"', constraintOf(format)];
}

function readResponseFormat(body: Fields): ConstraintFields | undefined {
  const given = body.get('response_format', either(anObject, oneOf('text', 'json_object')));
  // LocalAI takes the type by itself.
  if (!isRecord(given)) return given === 'json_object' ? ANY_OBJECT : undefined;
  if (Object.keys(given).length === 0) return undefined;

  const format = body.object('response_format');
  const type = format.require('type', oneOf('text', 'json_object', 'json_schema'));
  if (type === 'text') return undefined;
  const bare = constraintOf(format.get('schema', aSchema));
  if (type === 'json_object') return bare ?? ANY_OBJECT;
  if (bare) return bare;

  const wrapper = format.object('json_schema');
  // Every schema is strict.
  wrapper.skip('name', 'strict');
  const schema = wrapper.require<object | boolean>('schema', aSchema);
  const description = wrapper.get<string>('description', aString);
  return constraintOf(description && isRecord(schema) ? { description, ...schema } : schema);
}

function constraintOf(schema: object | boolean | undefined): ConstraintFields | undefined {
  if (schema === undefined) return undefined;
  // As in llama.cpp, where `{}` is the usual way to ask for JSON.
  return isRecord(schema) && Object.keys(schema).length === 0 ? ANY_OBJECT : { schema };
}
