import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Constraint, Kind } from '../constraint.ts';

/** The attribute, and the property, that holds each kind of constraint. */
export const FIELD_KINDS = {
  grammar: 'gbnf',
  schema: 'schema',
  regex: 'regex',
  lark: 'lark',
  tools: 'tools',
} as const satisfies Record<string, Kind>;

export type Field = keyof typeof FIELD_KINDS;

export const FIELDS = Object.keys(FIELD_KINDS) as Field[];

export function isField(name: string): name is Field {
  return Object.hasOwn(FIELD_KINDS, name);
}

/** As the editor and text areas hold it. Otherwise their own tidying would count as the user's edit. */
export function textOf(value: unknown): string {
  return String(value ?? '').replace(/\r\n?/g, '\n');
}

/** @throws {TypeError} for a value that the field cannot hold exactly. */
export function constraintFrom(field: Field, value: unknown): Constraint {
  const kind = FIELD_KINDS[field];
  if (typeof value === 'string') return { kind, source: textOf(value) };
  if (kind !== 'schema' && kind !== 'tools') throw new TypeError(`"${field}" must be a string.`);

  // Writing alone would turn a zod schema or a RegExp into a schema that allows more.
  function requireJson(this: Record<string, unknown>, key: string): unknown {
    if (isJson(this[key])) return typeof this[key] === 'bigint' ? null : this[key];
    throw new TypeError(`"${field}" must be text or plain JSON data${key && `, but its "${key}" is not`}.`);
  }
  JSON.stringify(value, requireJson);
  return { kind, source: writeExactJson(value, 2) };
}

function isJson(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object') return ['string', 'boolean', 'bigint', 'undefined'].includes(typeof value);
  if (value === null || Array.isArray(value)) return true;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
