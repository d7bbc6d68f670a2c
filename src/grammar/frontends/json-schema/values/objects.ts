import type { Expression } from '../../../ir/expression.ts';
import type { SchemaPlace } from '../document/place.ts';
import type { Compilation } from './compilation.ts';
import { ANY, NONE, plainlyImplies, type Formula } from './formula.ts';

export interface Property {
  /** All that applies to this key, from patterns too. */
  readonly value: Formula;
  readonly required: boolean;
  /** Listed in `properties` or a constant, and not only mentioned by `required` or the like. */
  readonly declared: boolean;
  /** Hidden from `unevaluatedProperties`. */
  readonly evaluated: boolean;
  /** Its schemas in `properties`, to warn of. */
  readonly declarations?: readonly SchemaPlace[];
}

/** The objects that meet all of these conditions. */
export interface ObjectShape {
  readonly properties: ReadonlyMap<string, Property>;
  readonly listedAsRequired: readonly string[];
  /** For keys outside `properties`. */
  readonly others: readonly { keys: Expression; value: Formula }[];
  /** Shapes that the object must not have. They exclude nothing themselves. */
  readonly excluded: readonly ObjectShape[];
  readonly min: number;
  readonly max: number;
  /** The keys that patterns, `additionalProperties` and `unevaluatedProperties` spoke of. */
  readonly evaluatedKeys: readonly Expression[];
  /** Keywords to blame if the least count, or undeclared keys, cannot be enforced. */
  readonly minOrigin?: SchemaPlace;
  readonly othersOrigin?: SchemaPlace;
}

export const ANY_OBJECT: ObjectShape = {
  properties: new Map(),
  listedAsRequired: [],
  others: [],
  excluded: [],
  min: 0,
  max: Infinity,
  evaluatedKeys: [],
};

export function propertyOf({ formulas, judge }: Compilation, shape: ObjectShape, name: string): Property {
  const property = shape.properties.get(name);
  if (property) return property;
  const values = shape.others.filter(({ keys }) => judge.matches(keys, name)).map(({ value }) => value);
  return { value: formulas.and(...values), required: false, declared: false, evaluated: false };
}

/** The objects that have, or lack, one key. */
export function withKey(
  name: string,
  required: boolean,
  value: Formula = required ? ANY : NONE,
): ObjectShape {
  return {
    ...ANY_OBJECT,
    properties: new Map([[name, { value, required, declared: false, evaluated: false }]]),
  };
}

/** Leaves out what is excluded. */
function merge(compilation: Compilation, a: ObjectShape, b: ObjectShape): ObjectShape {
  const declaredIn = ({ properties }: ObjectShape): string[] =>
    [...properties.keys()].filter((name) => properties.get(name)?.declared);
  const properties = new Map<string, Property>();
  for (const name of new Set([
    ...declaredIn(a),
    ...declaredIn(b),
    ...a.properties.keys(),
    ...b.properties.keys(),
  ])) {
    const [x, y] = [propertyOf(compilation, a, name), propertyOf(compilation, b, name)];
    properties.set(name, {
      value: compilation.formulas.and(x.value, y.value),
      required: x.required || y.required,
      declared: x.declared || y.declared,
      evaluated: x.evaluated || y.evaluated,
      declarations:
        x.declarations && y.declarations
          ? [...new Set([...x.declarations, ...y.declarations])]
          : (x.declarations ?? y.declarations),
    });
  }
  compilation.report.spend(1 + properties.size, compilation.here);
  return {
    properties,
    listedAsRequired: [...new Set([...a.listedAsRequired, ...b.listedAsRequired])],
    others: [...new Set([...a.others, ...b.others])],
    excluded: [],
    min: Math.max(a.min, b.min),
    max: Math.min(a.max, b.max),
    evaluatedKeys: [...new Set([...a.evaluatedKeys, ...b.evaluatedKeys])],
    minOrigin: a.min >= b.min ? a.minOrigin : b.minOrigin,
    othersOrigin: a.othersOrigin ?? b.othersOrigin,
  };
}

/** Whether no object has both shapes, judging by counts and required keys. */
function clash(compilation: Compilation, a: ObjectShape, b: ObjectShape): boolean {
  if (Math.max(a.min, b.min) > Math.min(a.max, b.max)) return true;
  const rulesOut = (one: ObjectShape, other: ObjectShape): boolean => {
    for (const [name, { required, value }] of one.properties) {
      if (!required) continue;
      const asked = propertyOf(compilation, other, name).value;
      if (value === NONE || asked === NONE) return true;
      if (
        value !== asked &&
        value !== ANY &&
        asked !== ANY &&
        compilation.isEmpty(compilation.formulas.and(value, asked))
      )
        return true;
    }
    return false;
  };
  compilation.report.spend(1 + ((a.properties.size + b.properties.size) >> 3), compilation.here);
  return rulesOut(a, b) || rulesOut(b, a);
}

export function intersectObjects(compilation: Compilation, a: ObjectShape, b: ObjectShape): ObjectShape[] {
  if (a === ANY_OBJECT || b === ANY_OBJECT) return [a === ANY_OBJECT ? b : a];
  if (clash(compilation, a, b)) return [];
  let shapes = [merge(compilation, a, b)];
  for (const excluded of new Set([...a.excluded, ...b.excluded])) {
    shapes = shapes.flatMap((shape) => exclude(compilation, shape, excluded));
  }
  return shapes;
}

export function subtractObject(
  compilation: Compilation,
  shape: ObjectShape,
  other: ObjectShape,
): ObjectShape[] {
  if (clash(compilation, shape, other)) return [shape];
  for (const rule of other.others)
    if (!shape.others.includes(rule))
      compilation.partialFormats.refuseNegation(compilation.report, rule.keys);
  const spared = other.excluded.flatMap((excluded) =>
    intersectObjects(compilation, shape, forgetEvaluated(excluded)),
  );
  return [
    ...exclude(compilation, shape, other.excluded.length > 0 ? { ...other, excluded: [] } : other),
    ...spared,
  ];
}

/**
 * Where only one key can tell the shapes apart, that key is narrowed. Otherwise the exclusion is kept
 * for the writer to follow key by key, since listing the ways to differ would multiply the shapes.
 */
function exclude(compilation: Compilation, shape: ObjectShape, other: ObjectShape): ObjectShape[] {
  if (clash(compilation, shape, other)) return [shape];
  const { formulas } = compilation;
  const names = [
    ...new Set([...other.properties.keys(), ...(other.others.length > 0 ? shape.properties.keys() : [])]),
  ];
  const mayLack = (name: string): boolean =>
    Boolean(other.properties.get(name)?.required && !shape.properties.get(name)?.required);
  const asked = (name: string): Formula => propertyOf(compilation, other, name).value;
  const mayFail = (name: string): boolean =>
    !plainlyImplies(propertyOf(compilation, shape, name).value, asked(name));
  const differs = (name: string): boolean => mayLack(name) || mayFail(name);
  compilation.report.spend(names.length, compilation.here);

  const differsOtherwise =
    other.min > shape.min ||
    other.max < shape.max ||
    other.others.some((rule) => !shape.others.includes(rule));
  const name = names.find(differs);
  if (!differsOtherwise && name === names.findLast(differs)) {
    if (name === undefined) return [];
    return [
      ...(mayLack(name) ? intersectObjects(compilation, shape, withKey(name, false)) : []),
      ...(mayFail(name)
        ? intersectObjects(compilation, shape, withKey(name, true, formulas.not(asked(name))))
        : []),
    ];
  }
  const properties = new Map(shape.properties);
  for (const name of names) properties.set(name, propertyOf(compilation, shape, name));
  return [{ ...shape, properties, excluded: [...shape.excluded, other] }];
}

/** A schema that failed has evaluated nothing. */
function forgetEvaluated(shape: ObjectShape): ObjectShape {
  const properties = new Map(
    Array.from(shape.properties, ([name, property]) => [name, { ...property, evaluated: false }]),
  );
  return { ...shape, properties, evaluatedKeys: [] };
}

export function isEmptyObjectShape(compilation: Compilation, { properties, min, max }: ObjectShape): boolean {
  const required = [...properties.values()].filter((property) => property.required);
  return Math.max(min, required.length) > max || required.some(({ value }) => compilation.isEmpty(value));
}
