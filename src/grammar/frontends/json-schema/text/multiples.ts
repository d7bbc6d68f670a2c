import { choice, optional, repeat, sequence } from '../../../ir/build.ts';
import type { Expression, StateMachine } from '../../../ir/expression.ts';
import type { Decimal } from '../values/decimal.ts';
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
