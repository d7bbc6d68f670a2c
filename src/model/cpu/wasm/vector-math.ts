import type { Curve } from '../../program.ts';
import type { FunctionWriter, Variable } from './function-writer.ts';
import {
  at,
  f32x4,
  floats,
  i32x4,
  lanesBelow,
  load,
  shuffle,
  v128,
  words,
  type Code,
  type Operand,
} from './instructions.ts';

/** Combines a vector's four lanes, and leaves the result in each. */
export function acrossLanes(
  code: FunctionWriter,
  combine: (a: Code, b: Code) => Code,
  value: Code,
): Variable {
  const lanes = code.vector(value);
  code.set(lanes, combine(lanes, shuffle(4, [2, 3, 0, 1], lanes, lanes)));
  code.set(lanes, combine(lanes, shuffle(4, [1, 0, 3, 2], lanes, lanes)));
  return lanes;
}

/** Compared as integers, a NaN is the greatest, so it reaches the logits and is not rounded away. */
export const greaterMagnitude = (peak: Code, value: Code): Code => i32x4.max_s(peak, f32x4.abs(value));

/** Added to this, a float under 2²² is rounded to a whole number, which is left in the lowest bits. */
const ROUNDER = 1.5 * 2 ** 23;

/** The nearest integers. `trunc_sat` would take seven instructions on x86. */
export const rounded = (value: Code): Code => i32x4.sub(f32x4.add(value, floats(ROUNDER)), floats(ROUNDER));

/** Within 3 parts in ten million, from 1e-26 to 1e26. It stops there, so that its products stay normal floats. */
export function exp(code: FunctionWriter, value: Code): Code {
  const clamped = code.vector(f32x4.pmin(f32x4.pmax(value, floats(-60)), floats(60)));
  const shifted = code.vector(code.multiplyAdd(clamped, floats(Math.LOG2E), floats(ROUNDER)));
  const rest = code.vector(code.multiplyAdd(f32x4.sub(shifted, floats(ROUNDER)), floats(-Math.LN2), clamped));
  const series = [120, 24, 6, 2, 1, 1].reduce(
    (sum, factorial) => code.multiplyAdd(sum, rest, floats(1 / factorial)),
    floats(1 / 720),
  );
  return f32x4.mul(series, i32x4.add(i32x4.shl(shifted, 23), floats(1)));
}

export const sigmoid = (code: FunctionWriter, value: Code): Code =>
  f32x4.div(floats(1), f32x4.add(floats(1), exp(code, f32x4.neg(value))));

export function curved(code: FunctionWriter, curve: Curve, value: Code): Code {
  if (curve === 'identity') return value;
  if (curve === 'sigmoid') return sigmoid(code, value);
  const x = code.vector(value);
  if (curve === 'silu') return f32x4.mul(x, sigmoid(code, x));
  // (1 + tanh(y)) / 2 is sigmoid(2y).
  const cubic = f32x4.mul(x, code.multiplyAdd(f32x4.mul(x, x), floats(0.044715), floats(1)));
  return f32x4.mul(x, sigmoid(code, f32x4.mul(cubic, floats(2 * Math.sqrt(2 / Math.PI)))));
}

/** `log(1 + exp(value))`. The logarithm is twice the series of `atanh`, of a number under a third. */
export function softplus(code: FunctionWriter, value: Code): Code {
  const x = code.vector(value);
  const small = code.vector(exp(code, f32x4.neg(f32x4.abs(x))));
  const ratio = code.vector(f32x4.div(small, f32x4.add(small, floats(2))));
  const series = [11, 9, 7, 5, 3, 1].reduce(
    (sum, odd) => code.multiplyAdd(sum, f32x4.mul(ratio, ratio), floats(2 / odd)),
    floats(2 / 13),
  );
  return code.multiplyAdd(series, ratio, f32x4.pmax(x, floats(0)));
}

/** Of `count` floats from `address` on, in every lane. */
export function sumOfSquares(code: FunctionWriter, address: Code, count: Operand): Code {
  const sum = code.vector(words(0));
  code.for(0, count, 4, (column) => {
    const value = code.vector(v128.and(load(at(address, column, 4)), lanesBelow(column, count)));
    code.set(sum, code.multiplyAdd(value, value, sum));
  });
  return acrossLanes(code, f32x4.add, sum);
}

/** Widens the finite float16 in the top half of each lane. The product moves the exponent, of subnormals too. */
export const fromFloat16 = (lanes: Code): Code =>
  f32x4.mul(v128.and(i32x4.shr_s(lanes, 3), words(0x8fffe000)), words((127 + 112) << 23));

/** The same with no subnormal float32 on the way, each of which stalls Intel's processors. It takes more steps. */
export function fromTinyFloat16(code: FunctionWriter, lanes: Code): Code {
  const asNormal = code.vector(i32x4.add(i32x4.shr_u(f32x4.abs(lanes), 3), words(112 << 23)));
  const asSubnormal = f32x4.sub(f32x4.add(asNormal, asNormal), floats(2 ** -14));
  return v128.or(f32x4.pmin(asNormal, asSubnormal), v128.and(lanes, words(1 << 31)));
}
