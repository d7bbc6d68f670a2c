import type { JsonObject } from '../document/json.ts';
import type { SchemaPlace } from '../document/place.ts';
import { ANY } from '../values/formula.ts';
import { ANY_OBJECT, withKey, type Property } from '../values/objects.ts';
import {
  ALL_VALUES,
  hasNoValue,
  intersectValues,
  NO_VALUES,
  subtractValues,
  uniteValues,
  type Values,
} from '../values/values.ts';
import { readList, readMembers, readNames, type KeywordReader } from './reader.ts';
import { toNumber } from '../values/decimal.ts';
import { pointOf } from '../values/numbers.ts';
import { isListed } from '../values/strings.ts';

/** Narrows a schema's own values by one keyword that applies other schemas to the same value. */
export function applyKeyword(
  reader: KeywordReader,
  values: Values,
  keyword: SchemaPlace,
  tracking: boolean,
): Values {
  const valuesAt = (place: SchemaPlace | undefined): Values =>
    place ? reader.valuesOf(reader.formulaOf(place), tracking) : ALL_VALUES;
  const within = (a: Values, b: Values): Values => intersectValues(reader, a, b);
  // Keys come in the order in which the schema's text declares them.
  const keywords = Object.keys(keyword.parent?.value as JsonObject);
  const comesFirst = keywords.indexOf(keyword.key as string) < keywords.indexOf('properties');
  const narrow = (branch: Values): Values => (comesFirst ? within(branch, values) : within(values, branch));
  const branches = (): Values[] => (readList(reader, keyword) ?? []).map(valuesAt);

  switch (keyword.key) {
    case 'allOf':
      return narrow(branches().reduce(within, ALL_VALUES));
    case 'anyOf': {
      const options = branches().map(narrow);
      return uniteValues(tracking ? withCombinations(reader, options) : options);
    }
    case 'oneOf': {
      const options = branches();
      const rivalsAt = rivalsOf(options);
      const alone = (option: Values, index: number): Values =>
        rivalsAt(index).reduce((left, rival) => subtractValues(reader, left, rival), narrow(option));
      return uniteValues(options.map(alone));
    }
    case 'not':
      return subtractValues(reader, values, valuesAt(keyword));
    case 'if': {
      const [condition, then, otherwise] = [
        keyword,
        keyword.parent?.child('then'),
        keyword.parent?.child('else'),
      ].map(valuesAt);
      if (then === otherwise && !tracking) return within(values, then);
      return uniteValues([
        within(within(values, condition), then),
        subtractValues(reader, within(values, otherwise), condition),
      ]);
    }
    case '$ref':
    case '$dynamicRef':
    case '$recursiveRef':
      return narrow(valuesAt(reader.targetOf(keyword)));
    default:
      return readMembers(reader, keyword).reduce((narrowed, member) => {
        const name = `${member.key}`;
        const isList =
          keyword.key === 'dependencies' ? Array.isArray(member.value) : keyword.key === 'dependentRequired';
        if (isList) return requireTogether(reader, narrowed, name, readNames(reader, member));
        const present = within({ ...NO_VALUES, objects: [withKey(name, true)] }, valuesAt(member));
        return within(narrowed, { ...ALL_VALUES, objects: [withKey(name, false), ...present.objects] });
      }, values);
  }
}

/** A value that passes several branches is evaluated by all of them. */
function withCombinations(reader: KeywordReader, options: Values[]): Values[] {
  const combinations: Values[] = [];
  for (const option of options) {
    const joint = combinations.map((earlier) =>
      intersectValues(reader, earlier, { ...NO_VALUES, arrays: option.arrays, objects: option.objects }),
    );
    combinations.push(option, ...joint.filter((values) => !hasNoValue(reader, values)));
  }
  return combinations;
}

function requireTogether(reader: KeywordReader, values: Values, name: string, companions: string[]): Values {
  const present: Property = { value: ANY, required: true, declared: false, evaluated: false };
  const lacking = companions
    .filter((companion) => companion !== name)
    .map((companion) => ({
      ...ANY_OBJECT,
      properties: new Map([[name, present], ...withKey(companion, false).properties]),
    }));
  return subtractValues(reader, values, { ...NO_VALUES, objects: lacking });
}

function listScalars({ words, numbers, strings, arrays, objects }: Values): unknown[] | undefined {
  const points = numbers.map(pointOf);
  if (
    arrays.length + objects.length > 0 ||
    !isListed(strings) ||
    !points.every((point) => point !== undefined)
  )
    return undefined;
  return [...words, ...strings, ...points.map(toNumber)];
}

/** By a set's index, the others that may overlap it. A `oneOf` of a thousand titled constants has no such pair. */
function rivalsOf(sets: readonly Values[]): (index: number) => Values[] {
  const listings = sets.map(listScalars);
  const holders = new Map<unknown, number>();
  for (const scalar of listings.flatMap((listing) => listing ?? []))
    holders.set(scalar, (holders.get(scalar) ?? 0) + 1);
  const unlisted = sets.filter((_, index) => !listings[index]);
  return (index) =>
    listings[index]?.every((scalar) => holders.get(scalar) === 1) ? unlisted : sets.toSpliced(index, 1);
}
