import type { SchemaPlace } from '../document/place.ts';
import { compare, isMultiple, leastCommonMultiple, negate, nextMultiple, type Decimal } from './decimal.ts';

export interface Bound {
  readonly value: Decimal;
  readonly exclusive: boolean;
}

export interface NumberRange {
  readonly min?: Bound;
  readonly max?: Bound;
  /** Members are multiples of it. */
  readonly step?: Decimal;
  /** Members are multiples of none of these. */
  readonly gaps?: readonly Decimal[];
  /** Typed as an integer, and so written with no point. */
  readonly integer?: boolean;
  /** A `multipleOf` to blame if the steps are too fine to follow. */
  readonly origin?: SchemaPlace;
}

export const ANY_NUMBER: NumberRange = {};

export function exactly(value: Decimal): NumberRange {
  const bound = { value, exclusive: false };
  return { min: bound, max: bound };
}

function tighter(a: Bound | undefined, b: Bound | undefined, inwards: number): Bound | undefined {
  if (!a || !b) return a ?? b;
  const order = inwards * compare(a.value, b.value);
  return order > 0 || (order === 0 && a.exclusive) ? a : b;
}

/** The range with its bounds moved onto its steps, or undefined if it is surely empty. */
function tidyRange(range: NumberRange): NumberRange | undefined {
  const { step, gaps = [] } = range;
  let { min, max } = range;
  if (step) {
    if (gaps.some((gap) => isMultiple(step, gap))) return undefined;
    min &&= { value: nextMultiple(min.value, step, min.exclusive), exclusive: false };
    max &&= { value: negate(nextMultiple(negate(max.value), step, max.exclusive)), exclusive: false };
  }
  if (min && max) {
    const { value } = min;
    const order = compare(value, max.value);
    if (order > 0) return undefined;
    if (order === 0 && (min.exclusive || max.exclusive || gaps.some((gap) => isMultiple(value, gap))))
      return undefined;
  }
  return step ? { ...range, min, max } : range;
}

export function intersectRanges(a: NumberRange, b: NumberRange): NumberRange | undefined {
  if (a === ANY_NUMBER || b === ANY_NUMBER) return a === ANY_NUMBER ? b : a;
  return tidyRange({
    min: tighter(a.min, b.min, 1),
    max: tighter(a.max, b.max, -1),
    step: a.step && b.step ? leastCommonMultiple(a.step, b.step) : (a.step ?? b.step),
    gaps: a.gaps && b.gaps ? [...a.gaps, ...b.gaps] : (a.gaps ?? b.gaps),
    integer: a.integer || b.integer,
    origin: a.origin ?? b.origin,
  });
}

export function subtractRange(range: NumberRange, other: NumberRange): NumberRange[] {
  if (!intersectRanges(range, other)) return [range];
  const { min, max, step, gaps = [], origin } = other;
  const outside: NumberRange[] = gaps.map((gap) => ({ min, max, step: gap, origin }));
  if (min) outside.push({ max: { value: min.value, exclusive: !min.exclusive } });
  if (max) outside.push({ min: { value: max.value, exclusive: !max.exclusive } });
  if (step) outside.push({ min, max, gaps: [step], origin });
  // An empty part must go here: ANY_NUMBER would pass it on, and a range of one point is written as that point.
  return outside
    .flatMap((part) => tidyRange(part) ?? [])
    .flatMap((part) => intersectRanges(range, part) ?? []);
}

/** The one member of a range, if it has only one. */
export function pointOf({ min, max }: NumberRange): Decimal | undefined {
  return min && max && compare(min.value, max.value) === 0 ? min.value : undefined;
}
