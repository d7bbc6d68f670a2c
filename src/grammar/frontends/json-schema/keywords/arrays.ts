import type { SchemaPlace } from '../document/place.ts';
import { ANY_ARRAY, type ArrayShape } from '../values/arrays.ts';
import { ANY, NONE, type Formula } from '../values/formula.ts';
import { readCount, readFlag, readList, type KeywordReader } from './reader.ts';

export function readArrayShape(reader: KeywordReader, schema: SchemaPlace): ArrayShape {
  const items = schema.child('items');
  // Before 2020-12, a list of `items` is the prefix and `additionalItems` the rest.
  const isTuple = Array.isArray(items?.value);
  const prefixItems = schema.child('prefixItems');
  if (isTuple && prefixItems) reader.report.invalid(items as SchemaPlace, 'one schema, beside `prefixItems`');
  const prefix = (readList(reader, isTuple ? items : prefixItems) ?? []).map((item) =>
    reader.formulaOf(item),
  );
  const restPlace = isTuple ? schema.child('additionalItems') : items;
  const rest = restPlace ? reader.formulaOf(restPlace) : ANY;

  const contains = schema.child('contains');
  const tally = contains && {
    value: reader.formulaOf(contains),
    from: 0,
    min: readCount(reader, schema.child('minContains')) ?? 1,
    max: readCount(reader, schema.child('maxContains')) ?? Infinity,
  };
  const unique = schema.child('uniqueItems');
  return {
    prefix,
    rest,
    min: readCount(reader, schema.child('minItems')) ?? 0,
    max: Math.min(
      readCount(reader, schema.child('maxItems')) ?? Infinity,
      rest === NONE ? prefix.length : Infinity,
    ),
    tallies: tally ? [tally] : [],
    unique: readFlag(reader, unique) ? unique : undefined,
    evaluatedCount: restPlace ? Infinity : prefix.length,
    evaluatedValues: tally ? [tally.value] : [],
  };
}

/** The condition that `unevaluatedItems` puts on the arrays of one shape. */
export function unevaluatedItems({ formulas }: KeywordReader, shape: ArrayShape, value: Formula): ArrayShape {
  if (shape.evaluatedCount === Infinity) return ANY_ARRAY;
  const prefix = new Array<Formula>(shape.evaluatedCount).fill(ANY);
  return {
    ...ANY_ARRAY,
    prefix,
    rest: formulas.or(value, ...shape.evaluatedValues),
    evaluatedCount: Infinity,
  };
}
