import type { Activation, Add, Curve, Gate, Scale } from '../../program.ts';
import { float, type ShaderWriter } from './kernel.ts';

/** An operation in which each float needs only those of the same column. */
export type Pointwise = Gate | Add | Scale;

/** Neither function's `exp` can overflow. Near 0, tanh is its series, where the quotient would lose digits. */
const CURVES = `
  fn sigmoid(x: vec4f) -> vec4f { return 1 / (1 + exp(min(-x, vec4f(80)))); }
  fn safeTanh(x: vec4f) -> vec4f {
    let near = clamp(x, vec4f(-0.1), vec4f(0.1));
    let square = near * near;
    return select(2 * sigmoid(2 * x) - 1, near * (1 - square * (1.0 / 3 - square * 2 / 15)), near == x);
  }
  fn identity(x: vec4f) -> vec4f { return x; }
  fn silu(x: vec4f) -> vec4f { return x * sigmoid(x); }
  fn gelu(x: vec4f) -> vec4f {
    let near = clamp(x, vec4f(-20), vec4f(20));
    return x * sigmoid(${float(2 * Math.sqrt(2 / Math.PI))} * (near + 0.044715 * near * near * near));
  }`;

export function curved(kernel: ShaderWriter, curve: Curve | 'safeTanh', value: string): string {
  kernel.declare(CURVES);
  return `${curve}(${value})`;
}

/** Quads that a kernel has just worked out, and need not write. */
type Made = [Activation, string][];

/** Writes only the last result of the operations that are fused to a kernel. */
export function writeThrough(kernel: ShaderWriter, made: Made, tail: Pointwise[]): string {
  const { code, value } = takeThrough(kernel, made, tail);
  return code + kernel.write(tail.at(-1)?.output ?? made[0][0], 'token', 'quad', value);
}

/** The code sees a `token` and a `quad`. */
export function takeThrough(
  kernel: ShaderWriter,
  made: Made,
  tail: Pointwise[],
): { code: string; value: string } {
  const values = new Map(made);
  const read = (activation: Activation, firstColumn = 0): string =>
    values.get(activation) ?? kernel.quad(activation, 'token', `${firstColumn / 4} + quad`);

  function resultOf(operation: Pointwise): string {
    if (operation.kind === 'add')
      return `${read(operation.residual)} + ${float(operation.branchScale)} * ${read(operation.branch)}`;
    if (operation.kind === 'gate') {
      const { curve, gate, input, firstColumn } = operation;
      return `${curved(kernel, curve, read(gate))} * ${read(input, firstColumn)}`;
    }
    const { input, factor, cap } = operation;
    const scaled = `${read(input)} * ${typeof factor === 'number' ? float(factor) : kernel.constantFloat(factor, '0')}`;
    return cap ? `${float(cap)} * ${curved(kernel, 'safeTanh', `${scaled} / ${float(cap)}`)}` : scaled;
  }

  const lines = tail.map((operation, index) => {
    const line = `let result${index} = ${resultOf(operation)};`;
    values.set(operation.output, `result${index}`);
    return line;
  });
  return { code: lines.join('\n'), value: read(tail.at(-1)?.output ?? made[0][0]) };
}
