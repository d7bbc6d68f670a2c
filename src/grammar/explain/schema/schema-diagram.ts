import { isObject, type JsonObject } from '../../frontends/json-schema/document/json.ts';
import type { SchemaPlace } from '../../frontends/json-schema/document/place.ts';
import type { Span } from '../../ir/expression.ts';
import type { DiagramData, DiagramRule, DiagramShape } from '../diagram-types.ts';
import { clipped, diagramOf, listed, repeated, RuleSketch, skippable } from '../shapes.ts';
import { describeScalar, otherConditions, typesOf } from './describe.ts';
import { itemsOf, keywordOf, scalarKeywordOf, type SchemaSource } from './schema-source.ts';

/** A subschema that has a diagram of its own. */
export interface DiagramSubject {
  name: string;
  span?: Span;
  source: SchemaSource;
  schema: SchemaPlace;
}

/** Draws the structure of values, without their commas. Nested objects and `$ref` targets become rules. */
export function schemaDiagram(roots: DiagramSubject[]): DiagramData {
  const parts = [...roots];
  const indexes = new Map(parts.map(({ schema }, index) => [schema, index]));
  const indexOf = (part: DiagramSubject): number => {
    if (!indexes.has(part.schema)) indexes.set(part.schema, parts.push(part) - 1);
    return indexes.get(part.schema) as number;
  };
  return diagramOf(parts, (part) => new Drawing(part, indexOf).rule());
}

class Drawing {
  readonly #sketch = new RuleSketch();
  readonly #part: DiagramSubject;
  readonly #indexOf: (part: DiagramSubject) => number;

  constructor(part: DiagramSubject, indexOf: (part: DiagramSubject) => number) {
    this.#part = part;
    this.#indexOf = indexOf;
  }

  rule(): DiagramRule {
    const { name, span, schema } = this.#part;
    return { name, span, shape: this.#value(schema, name) };
  }

  #box(kind: 'text' | 'set' | 'note', label: string, place: SchemaPlace | undefined): DiagramShape {
    return this.#sketch.box(kind, label, this.#part.source.spanOf(place));
  }

  #link(name: string, schema: SchemaPlace, from: SchemaPlace | undefined): DiagramShape {
    const { source } = this.#part;
    const span = schema.parent && source.spanOf(schema);
    const target = this.#indexOf({ name: clipped(name), span, source, schema });
    return this.#sketch.box('rule', name, source.spanOf(from), target);
  }

  /** All that the schema asks of one value. */
  #value(schema: SchemaPlace | undefined, name: string): DiagramShape {
    if (!schema || !isObject(schema.value))
      return this.#box('set', schema?.value === false ? 'nothing' : 'any value', schema);
    return this.#sketch.nested(this.#part.source.spanOf(schema), () => {
      const reference = this.#part.source.referenceOf(schema);
      const each = (keyword: string): DiagramShape[] =>
        this.#sketch.each(schema.child(keyword)?.children() ?? [], (branch) => this.#inner(branch, name));
      const demands = [
        ...(reference
          ? [
              this.#link(
                reference.target.parent ? `${reference.target.key}` : 'the whole',
                reference.target,
                reference.keyword,
              ),
            ]
          : []),
        ...this.#own(schema, name),
        ...each('allOf'),
        ...['anyOf', 'oneOf']
          .filter((keyword) => schema.child(keyword))
          .map((keyword) => listed('choice', each(keyword))),
      ];
      const [first = this.#box('set', 'any value', schema), ...others] = demands;
      return listed('sequence', [
        first,
        ...others.map((item): DiagramShape => ({ kind: 'group', item, label: 'which also fits' })),
        ...otherConditions(schema).map((keyword) => this.#box('note', `${keyword.key}`, keyword)),
      ]);
    });
  }

  #inner(schema: SchemaPlace | undefined, name: string): DiagramShape {
    const properties = schema?.child('properties');
    if (!schema || !properties) return this.#value(schema, name);
    const isBranch = /^(any|one|all)Of$/.test(`${schema.parent?.key}`) && typeof schema.key === 'number';
    return this.#link(isBranch ? `${name} (${Number(schema.key) + 1})` : name, schema, properties);
  }

  #own(schema: SchemaPlace, name: string): DiagramShape[] {
    const fixed = keywordOf([schema], ['const', 'enum']);
    const shapes = fixed
      ? this.#sketch.each(fixed.key === 'enum' ? fixed.children() : [fixed], ({ value }) =>
          this.#box('text', JSON.stringify(value), fixed),
        )
      : typesOf(schema).map((type) => this.#ofType(type, schema, name));
    return shapes.length > 0 ? [listed('choice', shapes)] : [];
  }

  #ofType(type: string, schema: SchemaPlace, name: string): DiagramShape {
    if (type === 'object') return this.#object(schema, name);
    if (type === 'array') return this.#array(schema, name);
    const label = describeScalar(type, schema.value as JsonObject);
    return this.#box('set', label, scalarKeywordOf([schema], type));
  }

  #object(schema: SchemaPlace, name: string): DiagramShape {
    const { required, properties } = schema.value as JsonObject;
    const member = (key: DiagramShape, value: DiagramShape): DiagramShape => listed('sequence', [key, value]);
    const declared = this.#sketch.each(schema.child('properties')?.children() ?? [], (property) => {
      const key = this.#box('text', `${JSON.stringify(property.key)}:`, property);
      const shape = member(key, this.#inner(property, `${name}.${property.key}`));
      return Array.isArray(required) && required.includes(property.key) ? shape : skippable(shape);
    });
    const others = this.#sketch.each(schema.child('patternProperties')?.children() ?? [], (pattern) =>
      member(this.#box('set', `key /${pattern.key}/`, pattern), this.#inner(pattern, `${name}.*`)),
    );
    const rest = schema.child('additionalProperties');
    if (rest ? rest.value !== false : !isObject(properties) && others.length === 0)
      others.push(member(this.#box('set', 'any key', rest), this.#inner(rest, `${name}.*`)));
    return listed('sequence', [
      this.#box('text', '{', keywordOf([schema], ['properties', 'type'])),
      ...declared,
      ...(others.length > 0 ? [repeated(listed('choice', others), 0, Infinity)] : []),
      this.#box('text', '}', keywordOf([schema], ['required', 'type'])),
    ]);
  }

  #array(schema: SchemaPlace, name: string): DiagramShape {
    const { minItems, maxItems } = schema.value as JsonObject;
    const { first, rest } = itemsOf(schema);
    const [min, max] = [Number(minItems ?? 0), Number(maxItems ?? Infinity)];
    const leading = this.#sketch.each(first.slice(0, max), (item) => {
      const shape = this.#inner(item, `${name}[${item.key}]`);
      return Number(item.key) < min ? shape : skippable(shape);
    });
    const hasMore = rest?.value !== false && max > first.length;
    return listed('sequence', [
      this.#box('text', '[', keywordOf([schema], ['maxItems', 'type'])),
      ...leading,
      ...(hasMore
        ? [repeated(this.#inner(rest, `${name}[]`), Math.max(0, min - first.length), max - first.length)]
        : []),
      this.#box('text', ']', keywordOf([schema], ['minItems', 'type'])),
    ]);
  }
}
