import type { Json } from '../document/json.ts';
import type { KeywordReader } from '../keywords/reader.ts';
import { itemOf, type ArrayShape } from '../values/arrays.ts';
import {
  compare,
  isMultiple,
  nextMultiple,
  parseDecimal,
  toNumber,
  type Decimal,
} from '../values/decimal.ts';
import { canonicalJson, type Formula } from '../values/formula.ts';
import { pointOf, type NumberRange } from '../values/numbers.ts';
import type { ObjectShape } from '../values/objects.ts';
import { isListed } from '../values/strings.ts';
import { keyRegions } from './key-regions.ts';

export const MOST_LISTED = 1000;
/** Some of the values that are put together may turn out not to fit. */
const LEAST_TRIED = 100;
const DEEPEST = 8;

type Listing<Item = Json> = Item[] | undefined;

/** A formula's distinct values, or undefined if they are not known to be at most `most`. */
export function listValues(reader: KeywordReader, formula: Formula, most = MOST_LISTED): Listing {
  const values = new Lister(reader, Math.max(most, LEAST_TRIED)).values(formula, 0);
  return values && values.length <= most ? values : undefined;
}

/** A formula has at least this many values. */
export function leastCount(reader: KeywordReader, formula: Formula): number {
  const lister = new Lister(reader, MOST_LISTED);
  return lister.values(formula, 0)?.length ?? (lister.isUnsure ? 1 : MOST_LISTED);
}

function concatenate<Item>(listings: Listing<Item>[]): Listing<Item> {
  return listings.every((listing) => listing !== undefined) ? listings.flat() : undefined;
}

export function withoutRepeats(values: Json[]): Json[] {
  return [...new Map(values.map((value) => [canonicalJson(value), value])).values()];
}

class Lister {
  /** Whether it has given up on values that may be few after all. */
  isUnsure = false;
  readonly #reader: KeywordReader;
  readonly #most: number;

  constructor(reader: KeywordReader, most: number) {
    this.#reader = reader;
    this.#most = most;
  }

  values(formula: Formula, depth: number): Listing {
    const reader = this.#reader;
    reader.report.spend(10, reader.here);
    if (depth > DEEPEST) return this.#giveUp();
    const { words, numbers, strings, arrays, objects } = reader.valuesOf(formula);
    const listers = [
      () => (isListed(strings) ? [...strings] : reader.judge.list(strings, this.#most)),
      ...numbers.map((range) => () => this.#numbers(range)),
      ...arrays.map((shape) => () => this.#arrays(shape, depth + 1)),
      ...objects.map((shape) => () => this.#fitting(formula, shape, this.#objects(shape, depth + 1))),
    ];
    let values: Listing = [...words];
    for (const list of listers) values &&= concatenate<Json>([values, list()]);
    reader.report.spend((values?.length ?? 0) >> 3, reader.here);
    values &&= withoutRepeats(values);
    return values && values.length <= this.#most ? values : undefined;
  }

  #numbers(range: NumberRange): Listing {
    const { min, max, step, gaps = [] } = range;
    if (!min || !max || !(step || pointOf(range))) return undefined;
    if (step && (toNumber(max.value) - toNumber(min.value)) / toNumber(step) > 2 * this.#most)
      return undefined;
    const members = [min.value];
    while (step && members.length <= 2 * this.#most && compare(members[members.length - 1], max.value) < 0)
      members.push(nextMultiple(members[members.length - 1], step, true));
    const kept = members.filter((value) => !gaps.some((gap) => isMultiple(value, gap)));
    const isDouble = (value: Decimal): boolean =>
      Math.abs(toNumber(value)) <= Number.MAX_SAFE_INTEGER &&
      compare(parseDecimal(toNumber(value)), value) === 0;
    return kept.every(isDouble) ? kept.map(toNumber) : this.#giveUp();
  }

  #arrays(shape: ArrayShape, depth: number): Listing {
    const { min, max, tallies, unique } = shape;
    const countIn = (array: Json[], { value, from }: ArrayShape['tallies'][number]): number =>
      array.slice(from).filter((item) => fits(this.#reader, value, item)).length;
    const found: Json[][] = [];
    let arrays: Listing<Json[]> = [[]];
    for (let length = 0; arrays && arrays.length > 0 && found.length <= this.#most; length++) {
      if (length >= min) found.push(...arrays);
      if (length >= max) arrays = [];
      else if (length > this.#most) return undefined;
      else arrays = this.#extended(arrays, this.values(itemOf(shape, length), depth));
      if (unique) arrays = arrays?.filter((array) => withoutRepeats(array).length === array.length);
    }
    if (!arrays || found.length > this.#most)
      return unique || tallies.length > 0 ? this.#giveUp() : undefined;
    return found.filter((array) =>
      tallies.every((tally) => countIn(array, tally) >= tally.min && countIn(array, tally) <= tally.max),
    );
  }

  /** Without regard to the shape's exclusions. */
  #objects(shape: ObjectShape, depth: number): Listing {
    const { judge } = this.#reader;
    const undeclared = concatenate(
      keyRegions(this.#reader, shape, false).map(({ keys, value }) =>
        judge.list(keys, this.#most)?.map((key) => [key, { value, required: false }] as const),
      ),
    );
    let objects: Listing<[string, Json][][]> = undeclared && [[]];
    for (const [name, { value, required }] of [...shape.properties, ...(undeclared ?? [])]) {
      const present =
        objects && this.values(value, depth)?.map((member): [string, Json][] => [[name, member]]);
      objects &&= this.#extended(objects, present && (required ? present : [...present, []]));
      objects = objects?.filter((entries) => entries.flat().length <= shape.max);
    }
    const required = [...shape.properties.values()].filter((property) => property.required);
    if (!objects)
      return shape.excluded.length > 0 || shape.min > required.length + 1 ? this.#giveUp() : undefined;
    return objects
      .map((entries) => entries.flat())
      .filter(({ length }) => length >= shape.min)
      .map((entries) => Object.fromEntries(entries));
  }

  #giveUp(): undefined {
    this.isUnsure = true;
  }

  #fitting(formula: Formula, { excluded }: ObjectShape, objects: Listing): Listing {
    return excluded.length > 0 ? objects?.filter((object) => fits(this.#reader, formula, object)) : objects;
  }

  #extended<Item>(starts: Item[][], items: Listing<Item>): Listing<Item[]> {
    if (!items || starts.length * items.length > this.#most) return undefined;
    this.#reader.report.spend(
      (starts.length * items.length * (starts[0]?.length ?? 0)) >> 4,
      this.#reader.here,
    );
    return starts.flatMap((start) => items.map((item) => [...start, item]));
  }
}

function fits(reader: KeywordReader, formula: Formula, value: Json): boolean {
  return !reader.isEmpty(reader.formulas.and(formula, reader.formulas.constant(value)));
}
