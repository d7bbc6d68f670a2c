import { SchemaPlace } from '../../frontends/json-schema/document/place.ts';
import { References } from '../../frontends/json-schema/document/references.ts';
import { SchemaDocument } from '../../frontends/json-schema/document/schema-document.ts';
import type { Span } from '../../ir/expression.ts';

/** Where a JSON pointer leads in the text that the user wrote. */
export type SpanFinder = (pointer: string) => Span | undefined;

/** The keywords that may decide a string or a number, the most telling first. */
const SCALAR_KEYWORDS = {
  string: ['pattern', 'format', 'maxLength', 'minLength'],
  number: ['multipleOf', 'maximum', 'exclusiveMaximum', 'minimum', 'exclusiveMinimum'],
};

/** A schema with no faults, and the way back to its text. */
export class SchemaSource {
  readonly root: SchemaPlace;
  readonly references: References;
  readonly #findSpan: SpanFinder;

  constructor(json: string, findSpan: SpanFinder) {
    this.root = new SchemaPlace(new SchemaDocument(json, ''));
    this.references = new References(this.root, {});
    this.#findSpan = findSpan;
  }

  spanOf(place: SchemaPlace | undefined): Span | undefined {
    return place && this.#findSpan(place.pointer);
  }

  /** Its `$ref`, with the schema that this names. */
  referenceOf(schema: SchemaPlace): { keyword: SchemaPlace; target: SchemaPlace } | undefined {
    const keyword = keywordOf([schema], ['$ref', '$dynamicRef', '$recursiveRef']);
    const target = typeof keyword?.value === 'string' ? this.references.resolve(keyword) : undefined;
    return keyword && target && { keyword, target };
  }
}

/** The first of `names` that any of the schemas has. */
export function keywordOf(
  schemas: readonly SchemaPlace[],
  names: readonly string[],
): SchemaPlace | undefined {
  return names.flatMap((name) => schemas.flatMap((schema) => schema.child(name) ?? []))[0];
}

/** With no `type`, the value may yet be of any. */
export function scalarKeywordOf(schemas: readonly SchemaPlace[], type?: string): SchemaPlace | undefined {
  const { string, number } = SCALAR_KEYWORDS;
  const own = { string, number, integer: number, any: [...string, ...number] }[type ?? 'any'] ?? [];
  return keywordOf(schemas, [...own, 'type']);
}

/** The schemas of an array's first items, and of the rest, in either of the two spellings. */
export function itemsOf(schema: SchemaPlace): { first: SchemaPlace[]; rest?: SchemaPlace } {
  const items = schema.child('items');
  if (Array.isArray(items?.value)) return { first: items.children(), rest: schema.child('additionalItems') };
  return { first: schema.child('prefixItems')?.children() ?? [], rest: items };
}
