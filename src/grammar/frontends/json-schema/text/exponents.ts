import { anyOf, choice, optional, repeat, sequence } from '../../../ir/build.ts';
import { NOTHING, type Expression } from '../../../ir/expression.ts';
import { compare, decimal, orderOf, parseDecimal, shifted, type Decimal } from '../values/decimal.ts';
import { decimals, DIGIT, wholeNumbers } from './number-ranges.ts';

// No automaton can weigh any number of digits against an exponent. So the first digit of a mantissa has one of a few
// places, and for each place the exponent alone decides, except at the exponents of the two bounds.

/** As in `2.5e-8`, `25e-9`, `250e-10` and `0.25e-7`. */
const MANTISSA_ORDERS = [0, 1, 2, -1];
/** Enough for any double. A mantissa that needs its exponent must not run on for ever. */
const MANTISSA_PLACES = 17;
const LARGEST_DOUBLE = parseDecimal(Number.MAX_VALUE);
const LARGEST_POWER = parseDecimal('1e308');

function padded(from: number, to: number): Expression {
  if (from === 0 && to === Infinity) return repeat(DIGIT, 1);
  return sequence([repeat('0', 0, 2), wholeNumbers(BigInt(from), to === Infinity ? undefined : BigInt(to))]);
}

/** An `e`, and an exponent from `from` to `to`, either of which may be infinite. */
export function exponents(from: number, to: number): Expression {
  if (from > to) return NOTHING;
  const signed = choice([
    to >= 0 ? sequence([optional('+'), padded(Math.max(from, 0), to)]) : NOTHING,
    from <= 0 && to >= 0 ? sequence(['-', padded(0, -from)]) : NOTHING,
    to < 0 ? sequence(['-', padded(-to, -from)]) : NOTHING,
  ]);
  return sequence([anyOf('eE'), signed]);
}

const ZERO_WITH_EXPONENT = sequence([
  '0',
  optional(sequence(['.', repeat('0', 1, MANTISSA_PLACES)])),
  exponents(-Infinity, Infinity),
]);

function withMantissaOrder(low: Decimal, high: Decimal, order: number): Expression {
  if (high.units === 0n || compare(low, high) > 0) return NOTHING;
  const [least, limit] = [decimal(1n, -order), decimal(1n, -order - 1)];
  const spell = (from: Decimal, to: Decimal, first: number, last = first): Expression => {
    const places = Math.max(MANTISSA_PLACES, from.scale, to.scale);
    return sequence([decimals(from, to, { places, excludesHigh: to === limit }), exponents(first, last)]);
  };
  const last = orderOf(high) - order;
  const first = low.units === 0n ? -Infinity : orderOf(low) - order;
  const [from, to] = [low.units === 0n ? least : shifted(low, -first), shifted(high, -last)];
  if (first === last) return spell(from, to, first);
  const isLowRound = compare(from, least) === 0;
  return choice([
    isLowRound ? NOTHING : spell(from, limit, first),
    spell(least, limit, isLowRound ? first : first + 1, last - 1),
    spell(least, to, last),
  ]);
}

/** The spellings with an exponent of the magnitudes from `low` to `high`, or else to the largest double. */
export function withExponents(low: Decimal, high: Decimal | undefined): Expression {
  return choice([
    ...MANTISSA_ORDERS.map((order) =>
      withMantissaOrder(low, high ?? (order === 0 ? LARGEST_DOUBLE : LARGEST_POWER), order),
    ),
    low.units === 0n ? ZERO_WITH_EXPONENT : NOTHING,
  ]);
}
