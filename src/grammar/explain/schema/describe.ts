import type { JsonObject } from '../../frontends/json-schema/document/json.ts';
import type { SchemaPlace } from '../../frontends/json-schema/document/place.ts';
import { keywordOf } from './schema-source.ts';

const SIGNS_OF_TYPE = {
  object: ['properties', 'patternProperties', 'additionalProperties', 'required'],
  array: ['items', 'prefixItems', 'minItems', 'maxItems'],
  string: ['pattern', 'format', 'minLength', 'maxLength'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
};
const BOUNDS = {
  minimum: '≥',
  exclusiveMinimum: '>',
  maximum: '≤',
  exclusiveMaximum: '<',
  multipleOf: 'step',
};
/** Conditions that a railroad cannot draw. */
const UNDRAWN = [
  ...['not', 'if', 'contains', 'uniqueItems', 'unevaluatedItems', 'unevaluatedProperties', 'propertyNames'],
  ...['minProperties', 'maxProperties', 'dependencies', 'dependentRequired', 'dependentSchemas'],
];

/** The types that it names, or else those that its keywords speak of. */
export function typesOf(schema: SchemaPlace): string[] {
  const type = schema.child('type')?.value;
  if (type !== undefined) return [type].flat().map(String);
  return Object.entries(SIGNS_OF_TYPE).flatMap(([name, signs]) => (keywordOf([schema], signs) ? name : []));
}

export function describeScalar(type: string, schema: JsonObject): string {
  if (type === 'number' || type === 'integer') {
    const bounds = Object.entries(BOUNDS).filter(([keyword]) => typeof schema[keyword] === 'number');
    return [type, ...bounds.map(([keyword, sign]) => `${sign} ${schema[keyword]}`)].join(' ');
  }
  if (type !== 'string') return type;
  const { format, pattern, minLength, maxLength } = schema;
  const length = minLength || maxLength !== undefined ? `${minLength ?? 0}–${maxLength ?? '∞'} long` : '';
  return [type, format, pattern && `/${pattern}/`, length].filter(Boolean).join(' ');
}

export function otherConditions(schema: SchemaPlace): SchemaPlace[] {
  return UNDRAWN.flatMap((keyword) => schema.child(keyword) ?? []).filter(({ value }) => value !== false);
}
