import type { Json } from '../document/json.ts';
import type { KeywordReader } from '../keywords/reader.ts';
import { itemOf, type ArrayShape } from '../values/arrays.ts';
import { compare, isMultiple, nextMultiple, toNumber } from '../values/decimal.ts';
import { canonicalJson, type Formula } from '../values/formula.ts';
import { pointOf, type NumberRange } from '../values/numbers.ts';
import type { ObjectShape } from '../values/objects.ts';
import { isListed } from '../values/strings.ts';
import { keyRegions } from './key-regions.ts';

export const MOST_LISTED = 1000;
const DEEPEST = 8;

type Listing<Item = Json> = Item[] | undefined;

function concatenate(listings: Listing[]): Listing {
  return listings.every((listing) => listing !== undefined) ? listings.flat() : undefined;
}

/** Every way to pick one item of each listing. */
function combinations<Item>(listings: Listing<Item>[]): Listing<Item[]> {
  let picks: Item[][] = [[]];
  for (const listing of listings) {
    if (!listing || picks.length * listing.length > MOST_LISTED) return undefined;
    picks = picks.flatMap((pick) => listing.map((item) => [...pick, item]));
  }
  return picks;
}

function listNumbers(range: NumberRange): Listing {
  const { min, max, step, gaps = [] } = range;
  if (!min || !max || !(step || pointOf(range))) return undefined;
  const members = [min.value];
  while (step && members.length <= MOST_LISTED && compare(members[members.length - 1], max.value) < 0) {
    members.push(nextMultiple(members[members.length - 1], step, true));
  }
  const numbers = members.filter((value) => !gaps.some((gap) => isMultiple(value, gap))).map(toNumber);
  return members.length <= MOST_LISTED &&
    numbers.every((number) => Math.abs(number) <= Number.MAX_SAFE_INTEGER)
    ? numbers
    : undefined;
}

function listArrays(reader: KeywordReader, shape: ArrayShape, depth: number): Listing {
  const { min, max, tallies, unique } = shape;
  if (max > MOST_LISTED || tallies.length > 0 || unique) return undefined;
  const items = Array.from({ length: max }, (_, index) => listValues(reader, itemOf(shape, index), depth));
  return concatenate(
    Array.from({ length: max - min + 1 }, (_, extra) => combinations(items.slice(0, min + extra))),
  );
}

function listObjects(reader: KeywordReader, shape: ObjectShape, depth: number): Listing {
  if (shape.excluded.length > 0 || keyRegions(reader, shape, false).length > 0) return undefined;
  const members = Array.from(shape.properties, ([name, { value, required }]) => {
    const present = listValues(reader, value, depth)?.map((member): [string, Json][] => [[name, member]]);
    return present && (required ? present : [...present, []]);
  });
  const entryLists = combinations(members)?.map((pick) => pick.flat());
  return entryLists
    ?.filter(({ length }) => length >= shape.min && length <= shape.max)
    .map((entries) => Object.fromEntries(entries));
}

/** A formula's distinct values, or undefined if they are not known to be few. */
export function listValues(reader: KeywordReader, formula: Formula, depth = 0): Listing {
  reader.report.spend(10, reader.here);
  const { words, numbers, strings, arrays, objects } = reader.valuesOf(formula);
  if (depth > DEEPEST || !isListed(strings)) return undefined;
  const values = concatenate([
    [...words, ...strings],
    ...numbers.map(listNumbers),
    ...arrays.map((shape) => listArrays(reader, shape, depth + 1)),
    ...objects.map((shape) => listObjects(reader, shape, depth + 1)),
  ]);
  return values && values.length <= MOST_LISTED
    ? [...new Map(values.map((value) => [canonicalJson(value), value])).values()]
    : undefined;
}
