import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { parseExactJson, writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { isRecord } from '../is-record.ts';
import type { SchemaOptions } from '../../grammar/index.ts';
import type { ConstraintFields } from '../request.ts';
import { field, invalidRequest, words, type Path } from '../wording.ts';
import { EngineError, messageOf } from '../engine-error.ts';
import { isPlainObject } from '../../grammar/frontends/json-schema/document/non-json.ts';

export type Validator = StandardSchemaV1.Props['validate'];

type Standard = Partial<StandardSchemaV1.Props & StandardJSONSchemaV1.Props>;

const PATH = ['schema'];

/** Splits a caller's schema into JSON Schema for the grammar, and its own validator if it has one. */
export function parseSchema(schema: object | boolean | string): {
  source: object | boolean | string;
  validate?: Validator;
} {
  const standard = standardOf(schema);
  if (!standard) return { source: postable(copyAsJson(PATH, schema)) };
  return {
    source: postable(copyAsJson(PATH, isPlainData(schema) ? schema : exportInputOf(standard))),
    validate: standard.validate?.bind(standard),
  };
}

/** The grammar checks the options themselves. */
export function parseSchemaOptions({ schemaOptions = {}, as, format }: ConstraintFields): SchemaOptions {
  const given = Object.entries(copyAsJson(['schemaOptions'], schemaOptions)).filter(
    ([, value]) => value !== null,
  );
  const options: SchemaOptions = Object.fromEntries(given);
  if (isRecord(options.documents)) {
    const documents = Object.entries(options.documents).map(([uri, document]) => [uri, postable(document)]);
    options.documents = Object.fromEntries(documents);
  }
  const [first, ...others] = [
    { path: ['as'], syntax: as },
    { path: ['schemaOptions', 'as'], syntax: options.as },
    { path: ['format'], syntax: format },
  ].filter(({ syntax }) => syntax);
  const rival = others.find(({ syntax }) => syntax !== first.syntax);
  if (rival)
    throw invalidRequest(
      words`${field(...first.path)} and ${field(...rival.path)} must agree on JSON or YAML.`,
    );
  return as ? { ...options, as } : options;
}

/** A schema as plain JSON data, or as its text if it has digits or an order of keys that only the text keeps. */
export function postable<Schema>(schema: Schema): Schema | string {
  if (!isRecord(schema)) return schema;
  const text = writeExactJson(schema);
  const plain = JSON.parse(text) as Schema;
  return text === JSON.stringify(plain) ? plain : text;
}

export function copyAsJson<T>(path: Path, data: T): T {
  return parseExactJson(jsonTextOf(path, data)) as T;
}

/** Refuses what JSON would turn into something else, such as a zod schema inside a plain one. */
export function jsonTextOf(path: Path, data: unknown): string {
  function refuseInstances(this: Record<string, unknown>, key: string, value: unknown): unknown {
    if (typeof value === 'bigint') return null;
    if (isPlainData(this[key])) return value;
    throw new Error(`${key === '' ? 'it' : `"${key}"`} is a function, a validator or an instance of a class`);
  }
  try {
    // Only for its faults, among them a cycle.
    JSON.stringify(data, refuseInstances);
    return writeExactJson(data);
  } catch (cause) {
    throw invalidRequest(words`${{ path }} must be plain JSON data: ${messageOf(cause).split('\n')[0]}.`);
  }
}

function standardOf(schema: unknown): Standard | undefined {
  const standard = (schema as Partial<StandardSchemaV1>)['~standard'];
  return isRecord(standard) ? standard : undefined;
}

/** `z.toJSONSchema()` gives plain data with a hidden `~standard`. The caller may have edited that data. */
function isPlainData(value: unknown): boolean {
  return isRecord(value) ? isPlainObject(value) : typeof value !== 'function';
}

/** The model writes what the schema takes in; defaults and transforms come after. */
function exportInputOf({ jsonSchema, vendor }: Standard): object {
  if (typeof jsonSchema?.input !== 'function') {
    throw invalidRequest(
      `This ${vendor} schema does not export JSON Schema: it has no "~standard.jsonSchema". Use one that does, such as zod 4's, or pass JSON Schema.`,
      PATH,
    );
  }
  let exported: unknown;
  try {
    exported = jsonSchema.input({ target: 'draft-2020-12' });
  } catch (cause) {
    const message = `This ${vendor} schema cannot be written as JSON Schema: ${messageOf(cause)}.`;
    throw new EngineError('invalid_request', message, { cause, path: PATH });
  }
  if (!isRecord(exported)) throw invalidRequest(`This ${vendor} schema exported no JSON Schema.`, PATH);
  return exported;
}
