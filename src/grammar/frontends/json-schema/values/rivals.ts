import { toNumber } from './decimal.ts';
import { pointOf } from './numbers.ts';
import { isListed } from './strings.ts';
import type { Values } from './values.ts';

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
export function rivalsOf(sets: readonly Values[]): (index: number) => Values[] {
  const listings = sets.map(listScalars);
  const holders = new Map<unknown, number>();
  for (const scalar of listings.flatMap((listing) => listing ?? []))
    holders.set(scalar, (holders.get(scalar) ?? 0) + 1);
  const unlisted = sets.filter((_, index) => !listings[index]);
  return (index) =>
    listings[index]?.every((scalar) => holders.get(scalar) === 1) ? unlisted : sets.toSpliced(index, 1);
}
