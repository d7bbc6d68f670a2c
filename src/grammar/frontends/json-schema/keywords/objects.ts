import { ANY_TEXT, choice, complement } from '../../../ir/build.ts';
import type { Expression } from '../../../ir/expression.ts';
import type { SchemaPlace } from '../document/place.ts';
import { ANY, NONE, type Formula } from '../values/formula.ts';
import { ANY_OBJECT, propertyOf, type ObjectShape, type Property } from '../values/objects.ts';
import { expressionOf } from '../values/strings.ts';
import { readCount, readMembers, readNames, readPattern, type KeywordReader } from './reader.ts';

type KeyRule = ObjectShape['others'][number];

/** Beside its rules, for the memory that a property holds on to. */
const PROPERTY_WORK = 6;

export function readObjectShape(reader: KeywordReader, schema: SchemaPlace): ObjectShape {
  const patternProperties = schema.child('patternProperties');
  const patterns = readMembers(reader, patternProperties).flatMap((member): KeyRule[] => {
    const keys = readPattern(reader, `${member.key}`, member);
    return keys ? [{ keys, value: reader.formulaOf(member) }] : [];
  });
  const evaluatedKeys = patterns.map(({ keys }) => keys);

  // These apply to declared keys too, and `additionalProperties` does not.
  const forAllKeys = {
    ...ANY_OBJECT,
    others: [...patterns, ...readPropertyNames(reader, schema.child('propertyNames'))],
  };
  const properties = new Map<string, Property>();
  for (const member of readMembers(reader, schema.child('properties'))) {
    reader.report.spend(PROPERTY_WORK, schema);
    const name = `${member.key}`;
    const own = reader.formulaOf(member);
    const value =
      forAllKeys.others.length > 0
        ? reader.formulas.and(own, propertyOf(reader, forAllKeys, name).value)
        : own;
    properties.set(name, { value, required: false, declared: true, evaluated: true, declarations: [member] });
  }

  const others = [...forAllKeys.others];
  const additional = schema.child('additionalProperties');
  if (additional) {
    others.push({ keys: complement(choice(evaluatedKeys)), value: reader.formulaOf(additional) });
    evaluatedKeys.push(ANY_TEXT);
  }
  const minOrigin = schema.child('minProperties');
  const shape: ObjectShape = {
    properties,
    listedAsRequired: readRequired(reader, schema),
    others: others.filter(({ value }) => value !== ANY),
    excluded: [],
    min: readCount(reader, minOrigin) ?? 0,
    max: readCount(reader, schema.child('maxProperties')) ?? Infinity,
    evaluatedKeys,
    minOrigin,
    othersOrigin: additional ?? patternProperties,
  };
  for (const name of shape.listedAsRequired) {
    properties.set(name, { ...propertyOf(reader, shape, name), required: true });
  }
  return shape;
}

/** In draft 3, and in many tools, a property says of itself whether it is required. */
function readRequired(reader: KeywordReader, schema: SchemaPlace): string[] {
  const list = schema.child('required');
  const listed = typeof list?.value === 'boolean' ? [] : readNames(reader, list);
  const flagged = (schema.child('properties')?.children() ?? []).filter(
    (member) => member.child('required')?.value === true,
  );
  return [...new Set([...listed, ...flagged.map(({ key }) => `${key}`)])];
}

function readPropertyNames(reader: KeywordReader, place: SchemaPlace | undefined): KeyRule[] {
  if (!place) return [];
  const { strings } = reader.valuesOf(reader.formulaOf(place));
  return strings === ANY_TEXT ? [] : [{ keys: complement(expressionOf(strings)), value: NONE }];
}

/** The condition that `unevaluatedProperties` puts on the objects of one shape. */
export function unevaluatedProperties(shape: ObjectShape, value: Formula, origin: SchemaPlace): ObjectShape {
  if (shape.evaluatedKeys.includes(ANY_TEXT)) return ANY_OBJECT;
  const free: Property = { value: ANY, required: false, declared: false, evaluated: true };
  const evaluated = [...shape.properties].filter(([, property]) => property.evaluated);
  const keys: Expression = complement(choice(shape.evaluatedKeys));
  return {
    ...ANY_OBJECT,
    properties: new Map(evaluated.map(([name]) => [name, free])),
    others: value === ANY ? [] : [{ keys, value }],
    evaluatedKeys: [ANY_TEXT],
    othersOrigin: origin,
  };
}
