import { quote } from '../../ir/diagnostic.ts';
import { nearestName } from '../nearest-name.ts';
import { isObject } from './document/json.ts';
import type { SchemaPlace } from './document/place.ts';
import type { KeywordReader } from './keywords/reader.ts';
import { TOPICS } from './keywords/vocabulary.ts';

/** The subschemas that a value cannot get past: if one of them allows nothing, that is the cause. */
function unavoidableIn(reader: KeywordReader, schema: SchemaPlace): SchemaPlace[] {
  const reference = schema.child('$ref');
  const required = schema.child('required')?.children() ?? [];
  const minItems = Number(schema.child('minItems')?.value ?? 0);
  const items = schema.child('items');
  const tuple = (Array.isArray(items?.value) ? items : schema.child('prefixItems'))?.children() ?? [];
  return [
    reference && reader.targetOf(reference),
    ...(schema.child('allOf')?.children() ?? []),
    ...required.map(({ value }) => schema.child('properties')?.child(`${value}`)),
    ...[...tuple, Array.isArray(items?.value) ? undefined : items].slice(0, minItems),
  ].filter((place) => place !== undefined);
}

/** The usual slip: `required` misspells a key of an object that takes no others. */
function forbiddenRequirement(schema: SchemaPlace): string | undefined {
  if (schema.child('additionalProperties')?.value !== false || schema.child('patternProperties'))
    return undefined;
  const properties = schema.child('properties');
  const required = (schema.child('required')?.children() ?? []).map(({ value }) => `${value}`);
  const missing = required.find((key) => !properties?.child(key));
  if (missing === undefined) return undefined;
  const declared = (properties?.children() ?? []).map(({ key }) => `${key}`);
  return `allows no value: it requires ${quote(missing)}, which \`properties\` lacks and \`additionalProperties\` forbids.${hintFor(missing, declared)}`;
}

function hintFor(missing: string, declared: string[]): string {
  if (declared.some((key) => key.normalize() === missing.normalize()))
    return ' A key there looks the same, but its letters are composed differently in Unicode: copy that one.';
  const nearest = nearestName(missing, declared);
  return nearest === undefined ? '' : ` Did you mean ${quote(nearest)}?`;
}

/** The innermost schema that makes the whole allow nothing, and what to say of it. */
export function findContradiction(
  reader: KeywordReader,
  root: SchemaPlace,
  allowsNothing: (schema: SchemaPlace) => boolean,
): [SchemaPlace, string] {
  const path = new Set<SchemaPlace>();
  for (let schema = root; ;) {
    path.add(schema);
    const cause = unavoidableIn(reader, schema).find(allowsNothing);
    if (cause && path.has(cause))
      return [schema, 'allows no finite value: it always requires another like it inside.'];
    if (cause) schema = cause;
    else if (!isObject(schema.value)) return [schema, 'is `false`, which allows no value.'];
    else {
      const keywords = Object.keys(schema.value).filter(
        (keyword) => (TOPICS.get(keyword) ?? 'note') !== 'note',
      );
      return [
        schema,
        forbiddenRequirement(schema) ??
          `allows no value: nothing meets ${keywords.map((keyword) => `\`${keyword}\``).join(' and ')}.`,
      ];
    }
  }
}
