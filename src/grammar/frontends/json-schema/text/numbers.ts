import {
  anyOf,
  ANY_TEXT,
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
  orderOf,
  parseDecimal,
  shifted,
  toNumber,
  ZERO,
  type Decimal,
} from '../values/decimal.ts';
import { pointOf, type NumberRange } from '../values/numbers.ts';
import { exponents, withExponents } from './exponents.ts';
import {
  LARGEST_MODULUS,
  mantissaPlaces,
  multiplesOf,
  scientificMultiplesOf,
  shortScientific,
} from './multiples.ts';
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

/** What may follow so many digits. */
function tailAfter(digits: number): Expression {
  return sequence([FRACTION, optional(exponents(-Infinity, MOST_DIGITS - digits))]);
}

const LARGEST_MANTISSA = parseDecimal('1.7976931348623157');

const HUGE_NUMBER = reference({
  name: 'huge-number',
  incidental: true,
  body: choice([
    sequence([anyOf('1-9'), repeat(DIGIT, LONGEST_MANTISSA, MOST_DIGITS - 1), tailAfter(MOST_DIGITS)]),
    sequence([DIGIT, FRACTION, exponents(MOST_DIGITS - LONGEST_MANTISSA + 1, MOST_DIGITS - 1)]),
    sequence([decimals(ONE, LARGEST_MANTISSA), exponents(MOST_DIGITS, MOST_DIGITS)]),
  ]),
});

const MAGNITUDE = choice([sequence([wholePart(LONGEST_MANTISSA), tailAfter(LONGEST_MANTISSA)]), HUGE_NUMBER]);
const NUMBER = reference({ name: 'number', body: sequence([optional('-'), MAGNITUDE]) });
const UNSIGNED_NUMBER = reference({ name: 'unsigned-number', body: MAGNITUDE });

export interface NumberStyle {
  /** Whether a constant has no trailing zero. */
  exact: boolean;
  /** What a number with an exponent must fit, where not all of JSON's are numbers. */
  exponentForm: Expression;
}

/** Samples read better without exponents. */
function besides(plain: Expression, scientific: Expression, { exponentForm }: NumberStyle): Expression {
  if (scientific === NOTHING) return plain;
  const body = intersection([scientific, exponentForm]);
  return choice([plain, reference({ name: 'with-exponent', incidental: true, body })]);
}

/** Python and JavaScript write other sizes with no exponent. */
const PLAIN_ORDERS = { from: -4, to: 15 };

/** One trailing zero is allowed, as in `1.0`; more would only let a model run on. */
function spellPoint(value: Decimal, isInteger: boolean, style: NumberStyle): Expression {
  const spell = (number: Decimal, exact = style.exact): Expression => {
    const [whole, fraction] = digitsOf(number);
    const text = `${number.units < 0n ? '-' : ''}${whole}${fraction && '.'}${fraction}`;
    return sequence([text, exact || isInteger ? EMPTY : optional(fraction ? '0' : '.0')]);
  };
  const order = orderOf(value);
  // A long integer with an exponent would be read back as a double.
  const isDouble = (): boolean => compare(parseDecimal(toNumber(value)), value) === 0;
  if (isInteger || (order >= PLAIN_ORDERS.from && (order <= PLAIN_ORDERS.to || !isDouble())))
    return spell(value);
  return besides(
    spell(value),
    sequence([spell(shifted(value, -order), false), exponents(order, order)]),
    style,
  );
}

type Magnitudes = (from: Decimal, to: Decimal | undefined) => Expression;

function spellInterval({ min, max, integer }: NumberRange, magnitudes: Magnitudes): Expression {
  // Stopping one double short keeps the bound true of the parsed value too.
  const low = min?.exclusive ? nextDouble(min.value) : min?.value;
  const high = max?.exclusive ? negate(nextDouble(negate(max.value))) : max?.value;
  if (low && high && compare(low, high) > 0) return NOTHING;
  const negatives = (): Expression =>
    magnitudes(high && high.units < 0n ? negate(high) : integer ? ONE : ZERO, low && negate(low));
  return choice([
    !high || high.units >= 0n ? magnitudes(low && low.units > 0n ? low : ZERO, high) : NOTHING,
    !low || low.units < 0n ? sequence(['-', negatives()]) : NOTHING,
  ]);
}

function boundedNumbers(from: Decimal, to: Decimal | undefined, style: NumberStyle): Expression {
  if (from.units === 0n && !to && style.exponentForm === ANY_TEXT) return UNSIGNED_NUMBER;
  return besides(decimals(from, to, { longest: MOST_DIGITS }), withExponents(from, to), style);
}

/** `divisors` are the range's step, if that counts, and its gaps. */
function spellMultiples(
  { report, here }: Compilation,
  range: NumberRange,
  divisors: Decimal[],
  style: NumberStyle,
): Expression {
  const { step, integer, origin = here } = range;
  const wanted = (multiples: Expression, divisor: Decimal): Expression =>
    divisor === step ? multiples : complement(multiples);
  // Counting digits as well as remainders would make the automaton of a multiple too large to export.
  const plain = [
    spellInterval(range, integer ? (from, to) => wholeNumbers(from.units, to?.units) : decimals),
  ];
  const places = mantissaPlaces(divisors);
  const scientific = [integer ? NOTHING : spellInterval(range, withExponents), shortScientific(places)];
  for (const divisor of divisors) {
    const multiples = multiplesOf(divisor);
    if (multiples) plain.push(wanted(multiples, divisor));
    else
      report.unsupported(
        origin,
        `its digits, without the point and trailing zeros, are above the limit of ${LARGEST_MODULUS}.`,
      );
    const others = integer ? undefined : scientificMultiplesOf(divisor, places);
    scientific.push(others ? wanted(others, divisor) : NOTHING);
  }
  const numbers = intersection(plain);
  // Validators divide doubles, and so take 0.3 for no multiple of 0.1.
  const suits = step && ((text: string): boolean => Number.isInteger(Number(text) / toNumber(step)));
  return besides(
    numbers.kind === 'intersection' ? { ...numbers, suits } : numbers,
    intersection(scientific),
    style,
  );
}

export function spellNumbers(compilation: Compilation, range: NumberRange, style: NumberStyle): Expression {
  const { min, max, step, gaps = [], integer = false } = range;
  const divisors = step && !(integer && compare(step, ONE) === 0) ? [step, ...gaps] : [...gaps];
  const point = pointOf(range);
  if (point) return spellPoint(point, integer, style);
  if (divisors.length > 0) return spellMultiples(compilation, range, divisors, style);
  if (integer)
    return min || max
      ? spellInterval(range, (from, to) => wholeNumbers(from.units, to?.units, MOST_DIGITS))
      : INTEGER;
  if (!min && !max && style.exponentForm === ANY_TEXT) return NUMBER;
  return spellInterval(range, (from, to) => boundedNumbers(from, to, style));
}
