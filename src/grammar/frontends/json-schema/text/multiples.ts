import { anyOf, choice, intersection, optional, repeat, sequence } from '../../../ir/build.ts';
import type { Expression, StateMachine } from '../../../ir/expression.ts';
import type { Decimal } from '../values/decimal.ts';
import { exponents } from './exponents.ts';
import { DIGIT } from './number-ranges.ts';

/** An automaton for multiples has a state for each remainder. */
export const LARGEST_MODULUS = 20_000;

const POINT = 0x2e;

/** Reads digits and a point. A state is a remainder and a phase: 0 before the point, then 1 + the digits after it. */
function remainderMachine(modulus: number, scale: number): StateMachine {
  const phases = scale + 2;
  return {
    kind: 'machine',
    key: `multiple of ${modulus}e-${scale}`,
    accepts(state) {
      let remainder = Math.floor(state / phases);
      for (let digits = Math.max((state % phases) - 1, 0); digits < scale; digits++)
        remainder = (10 * remainder) % modulus;
      return remainder === 0;
    },
    moves(state) {
      const [remainder, phase] = [Math.floor(state / phases), state % phases];
      if (phase === phases - 1) return [{ set: [0x30, 0x30], to: state }];
      const moves = Array.from({ length: 10 }, (_, value) => ({
        set: [0x30 + value, 0x30 + value],
        to: ((10 * remainder + value) % modulus) * phases + (phase === 0 ? 0 : phase + 1),
      }));
      return phase === 0 && scale > 0 ? [...moves, { set: [POINT, POINT], to: state + 1 }] : moves;
    },
  };
}

/** Among plainly spelt numbers, the multiples of `step`. Undefined if it has too many remainders. */
export function multiplesOf({ units, scale }: Decimal): Expression | undefined {
  const zeros = scale > 0 ? '' : (/0*$/.exec(`${units}`)?.[0] ?? '');
  const modulus = Number(units / 10n ** BigInt(zeros.length));
  if (modulus > LARGEST_MODULUS) return undefined;
  const digits = modulus === 1 ? repeat(DIGIT) : remainderMachine(modulus, scale);
  if (scale > 0 && modulus > 1) return sequence([optional('-'), digits]);
  const fraction = optional(sequence(['.', repeat(DIGIT, 0, scale), repeat('0')]));
  return sequence([optional('-'), choice([sequence([digits, zeros]), '0']), fraction]);
}

/** With more remainders, exponents would make the automaton too large to export. */
const LARGEST_MODULUS_WITH_EXPONENTS = 1000;
const FEWEST_PLACES = 3;
const MOST_PLACES = 16;

/** Reads digits as one whole number, passing over the point. */
function digitsMachine(modulus: number): StateMachine {
  return {
    kind: 'machine',
    key: `digits of a multiple of ${modulus}`,
    accepts: (remainder) => remainder === 0,
    moves: (remainder) => [
      { set: [POINT, POINT], to: remainder },
      ...Array.from({ length: 10 }, (_, value) => ({
        set: [0x30 + value, 0x30 + value],
        to: (10 * remainder + value) % modulus,
      })),
    ],
  };
}

/** One digit, and from `fewest` to `places` more after a point. */
function mantissas(places: number, fewest = 0): Expression {
  const fraction = sequence(['.', repeat(DIGIT, Math.max(fewest, 1), Math.max(places, 1))]);
  return sequence([anyOf('1-9'), places === 0 ? '' : fewest === 0 ? optional(fraction) : fraction]);
}

/** The places of a mantissa that are weighed against `steps`. Values that need more are not written with exponents. */
export function mantissaPlaces(steps: readonly Decimal[]): number {
  return Math.min(Math.max(FEWEST_PLACES, ...steps.map(({ scale }) => scale)), MOST_PLACES);
}

/** The numbers that have one digit before the point, up to `places` after it, and an exponent. */
export function shortScientific(places: number): Expression {
  return sequence([optional('-'), mantissas(places), exponents(-Infinity, Infinity)]);
}

/** Among those, the multiples of `step`. Undefined if it has too many remainders. */
export function scientificMultiplesOf({ units, scale }: Decimal, places: number): Expression | undefined {
  const zeros = (/0*$/.exec(`${units}`) as string[])[0].length;
  let modulus = Number(units / 10n ** BigInt(zeros));
  if (modulus > LARGEST_MODULUS_WITH_EXPONENTS) return undefined;
  const options: Expression[] = [];
  // Each further power of ten in the exponent supplies a factor of two and one of five.
  for (let power = 0, isLast = false; !isLast; power++) {
    for (let written = 0; written <= places; written++) {
      const digits = mantissas(written, written);
      const spare = written === 0 ? optional(sequence(['.', repeat('0', 1)])) : repeat('0');
      options.push(
        sequence([
          modulus === 1 ? digits : intersection([digits, digitsMachine(modulus)]),
          spare,
          exponents(written + zeros - scale + power, Infinity),
        ]),
      );
    }
    const factor = (modulus % 2 === 0 ? 2 : 1) * (modulus % 5 === 0 ? 5 : 1);
    modulus /= factor;
    isLast = factor === 1;
  }
  return sequence([optional('-'), choice(options)]);
}
