import { SchemaPlace } from './document/place.ts';
import { keysOf } from './document/pointer.ts';
import { References } from './document/references.ts';
import { SchemaDocument } from './document/schema-document.ts';
import { writeExactJson } from '../documents/exact-json.ts';

/** Whether any of the schemas in `data` may have a quote. They may be JSON text, whose own quotes are then escaped. */
export function mentionsQuotes(data: unknown): boolean {
  return /"x-quote\\?"(\s|\\[nrt])*:(\s|\\[nrt])*true/.test(writeExactJson(data));
}

/** Tells by its pointer whether a value is marked `x-quote` in some alternative of a schema that has compiled. */
export function quoteFinder(
  schema: unknown,
  documents: Record<string, unknown> = {},
): (pointer: string) => boolean {
  const root = new SchemaPlace(new SchemaDocument(schema, ''));
  const references = new References(root, documents);
  const applying = (declared: (SchemaPlace | undefined)[]): SchemaPlace[] => {
    const schemas = new Set(declared);
    for (const schema of schemas) {
      const named = childrenAt(schema, '$ref', '$dynamicRef', '$recursiveRef')
        .filter(({ value }) => typeof value === 'string')
        .map((reference) => references.resolve(reference));
      const lists = childrenAt(schema, 'allOf', 'anyOf', 'oneOf', 'dependentSchemas', 'dependencies');
      const listed = lists.flatMap((list) => list.children());
      for (const other of [...named, ...listed, ...childrenAt(schema, 'then', 'else')]) schemas.add(other);
    }
    return [...schemas].filter((schema) => schema !== undefined);
  };
  return (pointer) =>
    keysOf(pointer)
      .reduce((schemas, key) => applying(schemas.flatMap((one) => membersAt(one, key))), applying([root]))
      .some((one) => one.child('x-quote')?.value === true);
}

function childrenAt(schema: SchemaPlace | undefined, ...keywords: string[]): SchemaPlace[] {
  return keywords.flatMap((keyword) => schema?.child(keyword) ?? []);
}

/** The schemas that a member or an item may have to fit. */
function membersAt(schema: SchemaPlace, key: string): SchemaPlace[] {
  const tuples = childrenAt(schema, 'prefixItems', 'items').filter(({ value }) => Array.isArray(value));
  const own = [schema.child('properties')?.child(key), tuples[0]?.child(Number(key))].filter(
    (member) => member !== undefined,
  );
  if (own.length > 0) return own;
  return [
    ...(schema.child('patternProperties')?.children() ?? []),
    ...childrenAt(schema, 'additionalProperties', 'unevaluatedProperties'),
    ...childrenAt(schema, 'items', 'additionalItems', 'unevaluatedItems', 'contains'),
  ];
}
