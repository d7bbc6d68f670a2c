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
import type { Context } from '../values/context.ts';
import {
  compare,
  digitsOf,
  negate,
  nextDouble,
  ONE,
  toNumber,
  ZERO,
  type Decimal,
} from '../values/decimal.ts';
import { pointOf, type NumberRange } from '../values/numbers.ts';
import { LARGEST_MODULUS, multiplesOf } from './multiples.ts';
import { decimals, DIGIT, wholeNumbers } from './number-ranges.ts';

const INTEGER = reference({
  name: 'integer',
  body: sequence([optional('-'), choice(['0', sequence([anyOf('1-9'), repeat(DIGIT)])])]),
});

/** A larger exponent would be read back as Infinity. */
const EXPONENT = choice([
  sequence(['-', repeat(DIGIT, 1)]),
  sequence([optional('+'), repeat('0', 0, 2), wholeNumbers(0n, 308n)]),
]);

const NUMBER = reference({
  name: 'number',
  body: sequence([
    INTEGER,
    optional(sequence(['.', repeat(DIGIT, 1)])),
    optional(sequence([anyOf('eE'), EXPONENT])),
  ]),
});

/** One trailing zero is allowed, as in `1.0`; more would only let a model run on. */
function spellPoint(value: Decimal, exact: boolean): Expression {
  const [whole, fraction] = digitsOf(value);
  const text = `${value.units < 0n ? '-' : ''}${whole}${fraction && '.'}${fraction}`;
  return sequence([text, exact ? EMPTY : optional(fraction ? '0' : '.0')]);
}

function spellInterval({ min, max, integer }: NumberRange): Expression {
  // Stopping one double short keeps the bound true of the parsed value too.
  const low = min?.exclusive ? nextDouble(min.value) : min?.value;
  const high = max?.exclusive ? negate(nextDouble(negate(max.value))) : max?.value;
  if (low && high && compare(low, high) > 0) return NOTHING;
  const magnitudes = (from: Decimal, to: Decimal | undefined): Expression =>
    integer ? wholeNumbers(from.units, to?.units) : decimals(from, to);
  const negatives = (): Expression =>
    magnitudes(high && high.units < 0n ? negate(high) : integer ? ONE : ZERO, low && negate(low));
  return choice([
    !high || high.units >= 0n ? magnitudes(low && low.units > 0n ? low : ZERO, high) : NOTHING,
    !low || low.units < 0n ? sequence(['-', negatives()]) : NOTHING,
  ]);
}

/** With `exact`, a constant has one spelling. */
export function spellNumbers({ report, here }: Context, range: NumberRange, exact: boolean): Expression {
  const { min, max, step, gaps = [], integer, origin = here } = range;
  const needsStep = step && !(integer && compare(step, ONE) === 0);
  if (!min && !max && !needsStep && gaps.length === 0) return integer ? INTEGER : NUMBER;
  const point = pointOf(range);
  if (point) return spellPoint(point, exact || integer === true);

  const conditions = [spellInterval(range)];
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
