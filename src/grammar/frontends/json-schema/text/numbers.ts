import {
  anyOf,
  choice,
  complement,
  intersection,
  optional,
  reference,
  repeat,
  sequence,
} from '../../../ir/build.ts';
import { EMPTY, NOTHING, type Expression } from '../../../ir/expression.ts';
import type { Compilation } from '../values/compilation.ts';
import {
  compare,
  digitsOf,
  negate,
  nextDouble,
  ONE,
  parseDecimal,
  toNumber,
  ZERO,
  type Decimal,
} from '../values/decimal.ts';
import { pointOf, type NumberRange } from '../values/numbers.ts';
import { LARGEST_MODULUS, multiplesOf } from './multiples.ts';
import { decimals, DIGIT, wholeNumbers } from './number-ranges.ts';

/** A number with more digits before its point, written out or by its exponent, may be read back as Infinity. */
const MOST_DIGITS = 308;

function wholePart(digits: number): Expression {
  return choice(['0', sequence([anyOf('1-9'), repeat(DIGIT, 0, digits - 1)])]);
}

const INTEGER = reference({
  name: 'integer',
  body: sequence([optional('-'), wholePart(MOST_DIGITS)]),
});

const FRACTION = optional(sequence(['.', repeat(DIGIT, 1)]));
/** More than this many digits before the point take no positive exponent. */
const LONGEST_MANTISSA = 20;

function exponent(from: number, to: number): Expression {
  return sequence([optional('+'), repeat('0', 0, 2), wholeNumbers(BigInt(from), BigInt(to))]);
}

/** What may follow so many digits. */
function tailAfter(digits: number): Expression {
  const exponents = choice([sequence(['-', repeat(DIGIT, 1)]), exponent(0, MOST_DIGITS - digits)]);
  return sequence([FRACTION, optional(sequence([anyOf('eE'), exponents]))]);
}

const LARGEST_MANTISSA = parseDecimal('1.7976931348623157');

const HUGE_NUMBER = reference({
  name: 'huge-number',
  incidental: true,
  body: choice([
    sequence([anyOf('1-9'), repeat(DIGIT, LONGEST_MANTISSA, MOST_DIGITS - 1), tailAfter(MOST_DIGITS)]),
    sequence([DIGIT, FRACTION, anyOf('eE'), exponent(MOST_DIGITS - LONGEST_MANTISSA + 1, MOST_DIGITS - 1)]),
    sequence([decimals(ONE, LARGEST_MANTISSA), anyOf('eE'), exponent(MOST_DIGITS, MOST_DIGITS)]),
  ]),
});

const NUMBER = reference({
  name: 'number',
  body: sequence([
    optional('-'),
    choice([sequence([wholePart(LONGEST_MANTISSA), tailAfter(LONGEST_MANTISSA)]), HUGE_NUMBER]),
  ]),
});

/** One trailing zero is allowed, as in `1.0`; more would only let a model run on. */
function spellPoint(value: Decimal, exact: boolean): Expression {
  const [whole, fraction] = digitsOf(value);
  const text = `${value.units < 0n ? '-' : ''}${whole}${fraction && '.'}${fraction}`;
  return sequence([text, exact ? EMPTY : optional(fraction ? '0' : '.0')]);
}

function spellInterval({ min, max, integer }: NumberRange, longest: number): Expression {
  // Stopping one double short keeps the bound true of the parsed value too.
  const low = min?.exclusive ? nextDouble(min.value) : min?.value;
  const high = max?.exclusive ? negate(nextDouble(negate(max.value))) : max?.value;
  if (low && high && compare(low, high) > 0) return NOTHING;
  const magnitudes = (from: Decimal, to: Decimal | undefined): Expression =>
    integer ? wholeNumbers(from.units, to?.units, longest) : decimals(from, to, longest);
  const negatives = (): Expression =>
    magnitudes(high && high.units < 0n ? negate(high) : integer ? ONE : ZERO, low && negate(low));
  return choice([
    !high || high.units >= 0n ? magnitudes(low && low.units > 0n ? low : ZERO, high) : NOTHING,
    !low || low.units < 0n ? sequence(['-', negatives()]) : NOTHING,
  ]);
}

/** With `exact`, a constant has one spelling. */
export function spellNumbers({ report, here }: Compilation, range: NumberRange, exact: boolean): Expression {
  const { min, max, step, gaps = [], integer, origin = here } = range;
  const needsStep = step && !(integer && compare(step, ONE) === 0);
  if (!min && !max && !needsStep && gaps.length === 0) return integer ? INTEGER : NUMBER;
  const point = pointOf(range);
  if (point) return spellPoint(point, exact || integer === true);

  // Counting digits as well as remainders would make the automaton of a multiple too large to export.
  const conditions = [spellInterval(range, needsStep || gaps.length > 0 ? Infinity : MOST_DIGITS)];
  for (const divisor of needsStep ? [step, ...gaps] : gaps) {
    const multiples = multiplesOf(divisor);
    if (multiples) conditions.push(divisor === step ? multiples : complement(multiples));
    else
      report.unsupported(
        origin,
        `its digits, without the point and trailing zeros, are above the limit of ${LARGEST_MODULUS}.`,
      );
  }
  const numbers = intersection(conditions);
  // Validators divide doubles, and so take 0.3 for no multiple of 0.1.
  return step && numbers.kind === 'intersection'
    ? { ...numbers, suits: (text) => Number.isInteger(Number(text) / toNumber(step)) }
    : numbers;
}
