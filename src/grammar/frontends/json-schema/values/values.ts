import { ANY_TEXT } from '../../../ir/build.ts';
import type { Json } from '../document/json.ts';
import { ANY_ARRAY, intersectArrays, isEmptyArrayShape, subtractArray, type ArrayShape } from './arrays.ts';
import type { Compilation } from './compilation.ts';
import { parseDecimal } from './decimal.ts';
import { NONE, type Formula } from './formula.ts';
import { ANY_NUMBER, exactly, intersectRanges, subtractRange, type NumberRange } from './numbers.ts';
import {
  ANY_OBJECT,
  intersectObjects,
  isEmptyObjectShape,
  subtractObject,
  type ObjectShape,
} from './objects.ts';
import {
  hasNoString,
  intersectStrings,
  NO_STRINGS,
  subtractStrings,
  uniteStrings,
  type Strings,
} from './strings.ts';

/** A set of JSON values in normal form: for each type, a union of simple cases. */
export interface Values {
  readonly words: readonly (boolean | null)[];
  readonly numbers: readonly NumberRange[];
  readonly strings: Strings;
  readonly arrays: readonly ArrayShape[];
  readonly objects: readonly ObjectShape[];
}

export const NO_VALUES: Values = { words: [], numbers: [], strings: NO_STRINGS, arrays: [], objects: [] };
export const ALL_VALUES: Values = {
  words: [true, false, null],
  numbers: [ANY_NUMBER],
  strings: ANY_TEXT,
  arrays: [ANY_ARRAY],
  objects: [ANY_OBJECT],
};

export function intersectValues(compilation: Compilation, a: Values, b: Values): Values {
  if (a === ALL_VALUES || b === ALL_VALUES) return a === ALL_VALUES ? b : a;
  const product = <Case>(
    xs: readonly Case[],
    ys: readonly Case[],
    both: (x: Case, y: Case) => Case[] | Case,
  ): Case[] => {
    compilation.report.spend(xs.length * ys.length, compilation.here);
    return xs.flatMap((x) => ys.flatMap((y) => both(x, y)));
  };
  return {
    words: a.words.filter((word) => b.words.includes(word)),
    numbers: product(a.numbers, b.numbers, (x, y) => intersectRanges(x, y) ?? []),
    strings: intersectStrings(compilation, a.strings, b.strings),
    arrays: product(a.arrays, b.arrays, (x, y) => intersectArrays(compilation, x, y)),
    objects: product(a.objects, b.objects, (x, y) => intersectObjects(compilation, x, y)),
  };
}

export function subtractValues(compilation: Compilation, a: Values, b: Values): Values {
  const without = <Case>(
    xs: readonly Case[],
    ys: readonly Case[],
    minus: (x: Case, y: Case) => Case[],
  ): readonly Case[] =>
    ys.reduce((left, y) => {
      compilation.report.spend(left.length, compilation.here);
      return left.flatMap((x) => minus(x, y));
    }, xs);
  compilation.report.spend(0.25, compilation.here);
  return {
    words: a.words.filter((word) => !b.words.includes(word)),
    numbers: without(a.numbers, b.numbers, subtractRange),
    strings: subtractStrings(compilation, a.strings, b.strings),
    arrays: without(a.arrays, b.arrays, (x, y) => subtractArray(compilation, x, y)),
    objects: without(a.objects, b.objects, (x, y) => subtractObject(compilation, x, y)),
  };
}

export function uniteValues(sets: readonly Values[]): Values {
  if (sets.length === 1) return sets[0];
  const gather = <Case>(pick: (values: Values) => readonly Case[]): Case[] => [
    ...new Set(sets.flatMap(pick)),
  ];
  const numbers = gather((values) => values.numbers);
  return {
    words: gather(({ words }) => words),
    numbers: numbers.includes(ANY_NUMBER) ? ALL_VALUES.numbers : numbers,
    strings: uniteStrings(sets.map(({ strings }) => strings)),
    arrays: gather(({ arrays }) => arrays),
    objects: gather(({ objects }) => objects),
  };
}

export function hasNoValue(
  compilation: Compilation,
  { words, numbers, strings, arrays, objects }: Values,
): boolean {
  return (
    words.length + numbers.length === 0 &&
    hasNoString(strings) &&
    arrays.every((shape) => isEmptyArrayShape(compilation, shape)) &&
    objects.every((shape) => isEmptyObjectShape(compilation, shape))
  );
}

export function onlyValue({ formulas }: Compilation, value: Json): Values {
  if (typeof value === 'string') return { ...NO_VALUES, strings: [value] };
  if (typeof value === 'number')
    return { ...NO_VALUES, numbers: Number.isFinite(value) ? [exactly(parseDecimal(value))] : [] };
  if (typeof value === 'boolean' || value === null) return { ...NO_VALUES, words: [value] };
  if (Array.isArray(value)) return onlyArray(value.map((item) => formulas.constant(item)));
  return onlyObject(Object.entries(value).map(([name, member]) => [name, formulas.constant(member)]));
}

export function onlyArray(prefix: Formula[]): Values {
  return { ...NO_VALUES, arrays: [{ ...ANY_ARRAY, prefix, min: prefix.length, max: prefix.length }] };
}

export function onlyObject(members: [name: string, value: Formula][]): Values {
  const properties = new Map(
    members.map(([name, value]) => [name, { value, required: true, declared: true, evaluated: false }]),
  );
  return {
    ...NO_VALUES,
    objects: [{ ...ANY_OBJECT, properties, others: [{ keys: ANY_TEXT, value: NONE }] }],
  };
}
