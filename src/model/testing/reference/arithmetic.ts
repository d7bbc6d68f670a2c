import type { Curve } from '../../program.ts';

const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));

export const CURVES: Record<Curve, (x: number) => number> = {
  identity: (x) => x,
  sigmoid,
  silu: (x) => x * sigmoid(x),
  gelu: (x) => (x / 2) * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3))),
};

export function dot(left: Float32Array, right: Float32Array) {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += left[index] * right[index];
  return sum;
}

/** Views of each `size` floats: the rows of a matrix, or the heads of a row. */
export function runsOf(floats: Float32Array, size: number) {
  return Array.from({ length: floats.length / size }, (_, run) =>
    floats.subarray(run * size, (run + 1) * size),
  );
}

export function joined(runs: Float32Array[]) {
  const floats = new Float32Array(runs.reduce((length, run) => length + run.length, 0));
  runs.reduce((start, run) => (floats.set(run, start), start + run.length), 0);
  return floats;
}

export function normalised(run: Float32Array, gain: Float32Array, epsilon: number) {
  const size = Math.sqrt(dot(run, run) / run.length + epsilon);
  return run.map((value, index) => (value / size) * gain[index]);
}
