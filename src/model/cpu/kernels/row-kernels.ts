import type { Curve } from '../../program.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import {
  at,
  f32x4,
  floats,
  i32,
  i32x4,
  load,
  loadSplat,
  v128,
  type Code,
  type Operand,
} from '../wasm/instructions.ts';
import { curved, sigmoid, sumOfSquares } from '../wasm/vector-math.ts';
import { defineKernel, rowOf, type StepMaker } from './kernel.ts';

/** Writes `width` floats from the first address on, each computed from the floats at the other addresses. */
function mapColumns(
  code: FunctionWriter,
  width: Operand,
  addresses: Code[],
  compute: (...values: Code[]) => Code,
): void {
  const [target, ...sources] = addresses.map((address) => code.integer(address));
  code.for(0, i32.mul(width, 4), 16, (byte) => {
    code.store(
      i32.add(target, byte),
      0,
      compute(...sources.map((source) => code.vector(load(i32.add(source, byte))))),
    );
  });
}

export const normaliseKernel = defineKernel({
  name: 'normalise',
  activations: ['input', 'output'],
  integers: ['width', 'gain', 'size'],
  floats: ['epsilon'],
  write(code, { input, output, width, gain, size, epsilon, task }) {
    code.for(0, width, size, (column) => {
      const run = code.integer(at(rowOf(input, task), column, 4));
      const mean = f32x4.div(sumOfSquares(code, run, size), f32x4.convert_i32x4_s(i32x4.splat(size)));
      const factor = code.vector(f32x4.div(floats(1), f32x4.sqrt(f32x4.add(mean, epsilon))));
      mapColumns(code, size, [at(rowOf(output, task), column, 4), run, gain], (value, weight) =>
        f32x4.mul(f32x4.mul(value, factor), weight),
      );
    });
  },
});

export function gateKernel(curve: Curve): StepMaker<'gate' | 'input' | 'output', 'width' | 'firstColumn'> {
  return defineKernel({
    name: `gate_${curve}`,
    activations: ['gate', 'input', 'output'],
    integers: ['width', 'firstColumn'],
    write(code, { gate, input, output, width, firstColumn, task }) {
      const rows = [rowOf(output, task), rowOf(gate, task), at(rowOf(input, task), firstColumn, 4)];
      mapColumns(code, width, rows, (opening, value) => f32x4.mul(curved(code, curve, opening), value));
    },
  });
}

export const addKernel = defineKernel({
  name: 'add',
  activations: ['residual', 'branch', 'output'],
  integers: ['width'],
  floats: ['branchScale'],
  write(code, { residual, branch, output, width, branchScale, task }) {
    const rows = [output, residual, branch].map((activation) => rowOf(activation, task));
    mapColumns(code, width, rows, (kept, added) => code.multiplyAdd(added, branchScale, kept));
  },
});

/** `factor` is the address of a float. */
export function scaleKernel(isCapped: boolean): StepMaker<'input' | 'output', 'width' | 'factor' | 'cap'> {
  return defineKernel({
    name: isCapped ? 'scale_capped' : 'scale',
    activations: ['input', 'output'],
    integers: ['width', 'factor'],
    floats: ['cap'],
    write(code, { input, output, width, factor, cap, task }) {
      const times = code.vector(loadSplat(factor));
      mapColumns(code, width, [rowOf(output, task), rowOf(input, task)], (value) => {
        const scaled = f32x4.mul(value, times);
        if (!isCapped) return scaled;
        // tanh(y) is 2 × sigmoid(2y) - 1.
        const half = sigmoid(code, f32x4.div(f32x4.mul(scaled, floats(2)), cap));
        return f32x4.mul(cap, code.multiplyAdd(half, floats(2), floats(-1)));
      });
    },
  });
}

/**
 * A token's `turns` are three rows of a head's size. They weigh each float itself, the one that is `distance` after
 * it, and the one as far before it. Where a weight is 0, the float may lie outside the head.
 */
export const rotateKernel = defineKernel({
  name: 'rotate',
  activations: ['input', 'turns', 'output'],
  integers: ['width', 'headSize', 'distance'],
  write(code, { input, turns, output, width, headSize, distance, task }) {
    const weights = [0, 4, 8].map((stride) => at(rowOf(turns, task), headSize, stride));
    const weighed = (value: Code, weight: Code): Code =>
      v128.and(f32x4.mul(value, weight), f32x4.ne(weight, floats(0)));
    code.for(0, width, headSize, (column) => {
      const heads = [0, 4, -4].map((stride) => at(at(rowOf(input, task), column, 4), distance, stride));
      const rows = [at(rowOf(output, task), column, 4), ...heads, ...weights];
      mapColumns(code, headSize, rows, (own, after, before, cosine, ofAfter, ofBefore) =>
        code.multiplyAdd(own, cosine, f32x4.add(weighed(after, ofAfter), weighed(before, ofBefore))),
      );
    });
  },
});
