import type { SchemaPlace } from '../document/place.ts';
import type { Compilation } from './compilation.ts';
import { ANY, NONE, plainlyImplies, type Formula } from './formula.ts';

/** Between `min` and `max` of the items from index `from` on have this value. */
export interface Tally {
  readonly value: Formula;
  readonly from: number;
  readonly min: number;
  readonly max: number;
}

/** The arrays that meet all of these conditions. */
export interface ArrayShape {
  readonly prefix: readonly Formula[];
  readonly rest: Formula;
  readonly min: number;
  readonly max: number;
  readonly tallies: readonly Tally[];
  /** The `uniqueItems` that applies. */
  readonly unique?: SchemaPlace;
  /** Hidden from `unevaluatedItems`: this many leading items, and the items with these values. */
  readonly evaluatedCount: number;
  readonly evaluatedValues: readonly Formula[];
}

export const ANY_ARRAY: ArrayShape = {
  prefix: [],
  rest: ANY,
  min: 0,
  max: Infinity,
  tallies: [],
  evaluatedCount: 0,
  evaluatedValues: [],
};

export function itemOf({ prefix, rest }: ArrayShape, index: number): Formula {
  return prefix[index] ?? rest;
}

export function isEmptyArrayShape(
  compilation: Compilation,
  { prefix, rest, min, max, tallies }: ArrayShape,
): boolean {
  if (
    min > max ||
    tallies.some((tally) => tally.min > tally.max || (tally.min > 0 && tally.from + tally.min > max))
  )
    return true;
  return [...prefix, rest].slice(0, min).some((item) => compilation.isEmpty(item));
}

export function intersectArrays(compilation: Compilation, a: ArrayShape, b: ArrayShape): ArrayShape[] {
  if (a === ANY_ARRAY || b === ANY_ARRAY) return [a === ANY_ARRAY ? b : a];
  const { formulas } = compilation;
  const length = Math.max(a.prefix.length, b.prefix.length);
  const prefix = Array.from({ length }, (_, index) => formulas.and(itemOf(a, index), itemOf(b, index)));
  const rest = formulas.and(a.rest, b.rest);
  const firstBanned = [...prefix, rest].indexOf(NONE);
  compilation.report.spend(1 + length + a.tallies.length, compilation.here);
  const shape: ArrayShape = {
    prefix,
    rest,
    min: Math.max(a.min, b.min),
    max: Math.min(a.max, b.max, firstBanned < 0 ? Infinity : firstBanned),
    tallies: [...new Set([...a.tallies, ...b.tallies])],
    unique: a.unique ?? b.unique,
    evaluatedCount: Math.max(a.evaluatedCount, b.evaluatedCount),
    evaluatedValues: [...new Set([...a.evaluatedValues, ...b.evaluatedValues])],
  };
  return isEmptyArrayShape(compilation, shape) ? [] : [shape];
}

export function subtractArray(compilation: Compilation, shape: ArrayShape, other: ArrayShape): ArrayShape[] {
  const [common] = intersectArrays(compilation, shape, other);
  if (!common) return [shape];
  const hasTwoItems = (): boolean =>
    common.max > 1 && ![0, 1].some((index) => compilation.isEmpty(itemOf(common, index)));
  if (other.unique && !shape.unique && hasTwoItems()) {
    compilation.report.unsupported(
      other.unique,
      'under `not`, `oneOf` or `if` it asks for arrays that do repeat an item.',
    );
  }

  const { formulas } = compilation;
  const ways: Partial<ArrayShape>[] = [];
  if (other.min > shape.min) ways.push({ max: other.min - 1 });
  if (other.max < shape.max) ways.push({ min: other.max + 1 });
  other.prefix.forEach((item, index) => {
    if (plainlyImplies(itemOf(shape, index), item)) return;
    ways.push({ min: index + 1, prefix: [...new Array<Formula>(index).fill(ANY), formulas.not(item)] });
  });
  const from = other.prefix.length;
  if (![...shape.prefix.slice(from), shape.rest].every((item) => plainlyImplies(item, other.rest))) {
    ways.push({ min: from + 1, tallies: [{ value: formulas.not(other.rest), from, min: 1, max: Infinity }] });
  }
  for (const tally of other.tallies) {
    if (tally.min > 0) ways.push({ tallies: [{ ...tally, min: 0, max: tally.min - 1 }] });
    if (tally.max < Infinity) ways.push({ tallies: [{ ...tally, min: tally.max + 1, max: Infinity }] });
  }
  return ways.flatMap((way) => intersectArrays(compilation, shape, { ...ANY_ARRAY, ...way }));
}
