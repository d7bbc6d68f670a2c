import { chars, choice, optional, repeat, sequence } from '../../../ir/build.ts';
import { EMPTY, NOTHING, type Expression } from '../../../ir/expression.ts';
import { digitsOf, type Decimal } from '../values/decimal.ts';

// Expressions for the plain spellings of the numbers between two bounds, both included. With no `high`, the
// bound is `longest` digits before the point, or else the largest double.

function digit(from: number, to: number): Expression {
  return from > to ? NOTHING : chars([0x30 + from, 0x30 + to]);
}

export const DIGIT = digit(0, 9);

/** `low` and `high` have the same length. */
function digitsBetween(low: string, high: string): Expression {
  if (low === high) return sequence([low]);
  const [first, last] = [Number(low[0]), Number(high[0])];
  const [lowRest, highRest] = [low.slice(1), high.slice(1)];
  if (first === last) return sequence([low[0], digitsBetween(lowRest, highRest)]);
  const [zeros, nines] = ['0'.repeat(lowRest.length), '9'.repeat(lowRest.length)];
  const [lowIsRound, highIsRound] = [lowRest === zeros, highRest === nines];
  return choice([
    lowIsRound ? NOTHING : sequence([low[0], digitsBetween(lowRest, nines)]),
    sequence([
      digit(first + Number(!lowIsRound), last - Number(!highIsRound)),
      repeat(DIGIT, zeros.length, zeros.length),
    ]),
    highIsRound ? NOTHING : sequence([high[0], digitsBetween(zeros, highRest)]),
  ]);
}

export function wholeNumbers(low: bigint, high: bigint | undefined, longest = Infinity): Expression {
  if (high !== undefined && low > high) return NOTHING;
  if (`${low}`.length > longest) high ??= BigInt(Number.MAX_VALUE);
  const [first, last] = [`${low}`, high?.toString()];
  if (first.length === last?.length) return digitsBetween(first, last);
  return choice([
    digitsBetween(first, '9'.repeat(first.length)),
    sequence([digit(1, 9), repeat(DIGIT, first.length, last ? last.length - 2 : longest - 1)]),
    last ? digitsBetween('1'.padEnd(last.length, '0'), last) : NOTHING,
  ]);
}

/** From one to `places` digits after the point. The bounds are such digits too, with no trailing zeros. */
function fractionDigits(low: string, high: string | undefined, places: number): Expression {
  if (high === '') return repeat('0', 1, places);
  const zeros = low.search(/[1-9]/);
  if (high === undefined && zeros < 0) return repeat(DIGIT, 1, places);
  if (high === undefined && zeros > 1) {
    const larger = sequence([repeat('0', 0, zeros - 1), digit(1, 9), repeat(DIGIT, 0, places - 1)]);
    return choice([
      larger,
      sequence([repeat('0', zeros, zeros), fractionDigits(low.slice(zeros), undefined, places - zeros)]),
    ]);
  }
  const then = (value: number, lowRest: string, highRest: string | undefined): Expression => {
    const rest = fractionDigits(lowRest, highRest, places - 1);
    return sequence([`${value}`, lowRest === '' ? optional(rest) : rest]);
  };
  const [first, last] = [Number(low[0] ?? 0), Number(high?.[0] ?? 10)];
  if (first === last) return then(first, low.slice(1), high?.slice(1));
  return choice([
    then(first, low.slice(1), undefined),
    sequence([digit(first + 1, last - 1), repeat(DIGIT, 0, places - 1)]),
    high ? then(last, '', high.slice(1)) : NOTHING,
  ]);
}

interface DecimalForm {
  /** Digits before the point, where there is no upper bound. */
  longest?: number;
  /** Digits after the point. Neither bound has more. */
  places?: number;
  /** Only for a whole number above `low`. */
  excludesHigh?: boolean;
}

/** Signs are ignored. */
export function decimals(low: Decimal, high: Decimal | undefined, form: DecimalForm = {}): Expression {
  const { longest, places = Infinity, excludesHigh } = form;
  const fraction = (from: string, to: string | undefined): Expression =>
    choice([from === '' ? EMPTY : NOTHING, sequence(['.', fractionDigits(from, to, places)])]);
  const [lowWhole, lowFraction] = digitsOf(low);
  const [highWhole, highFraction] = high ? digitsOf(high) : [];
  if (lowWhole === highWhole) return sequence([lowWhole, fraction(lowFraction, highFraction)]);
  const between = wholeNumbers(
    BigInt(lowWhole) + (lowFraction ? 1n : 0n),
    highWhole ? BigInt(highWhole) - 1n : undefined,
    longest,
  );
  return choice([
    lowFraction ? sequence([lowWhole, fraction(lowFraction, undefined)]) : NOTHING,
    sequence([between, fraction('', undefined)]),
    highWhole && !excludesHigh ? sequence([highWhole, fraction('', highFraction)]) : NOTHING,
  ]);
}
