import { isObject, type Json } from '../../src/grammar/frontends/json-schema/document/json.ts';
import { SchemaPlace } from '../../src/grammar/frontends/json-schema/document/place.ts';
import { References } from '../../src/grammar/frontends/json-schema/document/references.ts';
import { SchemaDocument } from '../../src/grammar/frontends/json-schema/document/schema-document.ts';

const at = (schemas: Iterable<SchemaPlace>, ...keywords: string[]): SchemaPlace[] =>
  [...schemas].flatMap((schema) => keywords.flatMap((keyword) => schema.child(keyword) ?? []));

const inside = (lists: SchemaPlace[]): SchemaPlace[] => lists.flatMap((list) => list.children());

/**
 * Whether a value has a key that is not in the `properties` of any schema for its object, in any branch, although
 * one of those does declare keys.
 */
export function hasUndeclaredKey(schemaText: string, json: string): boolean {
  const root = new SchemaPlace(new SchemaDocument(schemaText, ''));
  const references = new References(root, {});

  function applying(declared: SchemaPlace[]): Set<SchemaPlace> {
    const schemas = new Set(declared);
    for (const schema of schemas) {
      const targets = at([schema], '$ref').flatMap((reference) => references.resolve(reference) ?? []);
      const branches = inside(at([schema], 'allOf', 'anyOf', 'oneOf', 'dependencies', 'dependentSchemas'));
      for (const other of [...targets, ...branches, ...at([schema], 'if', 'then', 'else')])
        schemas.add(other);
    }
    return schemas;
  }

  function visit(value: Json, declared: SchemaPlace[]): boolean {
    const schemas = applying(declared);
    if (Array.isArray(value)) {
      const lists = at(schemas, 'items', 'prefixItems', 'additionalItems');
      const itemsAt = (index: number): SchemaPlace[] =>
        lists.flatMap((list) => (Array.isArray(list.value) ? (list.child(index) ?? []) : list));
      return value.some((item, index) => visit(item, itemsAt(index)));
    }
    if (!isObject(value)) return false;
    const properties = at(schemas, 'properties');
    return Object.entries(value).some(([key, member]) => {
      const own = at(properties, key);
      const matching = inside(at(schemas, 'patternProperties')).filter((pattern) =>
        new RegExp(`${pattern.key}`).test(key),
      );
      const named = [...own, ...matching];
      const others =
        named.length > 0
          ? named
          : at(schemas, 'additionalProperties').filter((other) => other.value !== false);
      return others.length > 0 ? visit(member, others) : inside(properties).length > 0;
    });
  }

  return visit(JSON.parse(json) as Json, [root]);
}
