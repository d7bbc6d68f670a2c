import type { Convolve, DeltaRule } from '../../program.ts';
import { CURVES, dot, joined, runsOf } from './arithmetic.ts';
import type { TokenStep } from './token-step.ts';

export async function convolve(operation: Convolve, step: TokenStep) {
  const { input, kernel, curve } = operation;
  const taps = await step.rows(kernel);
  const past = step.state(operation, () =>
    Array.from({ length: kernel.columns }, (): Float32Array => new Float32Array(input.width)),
  );
  past.shift();
  past.push(step.read(input));
  return Float32Array.from(taps, (weights, column) =>
    CURVES[curve](past.reduce((sum, row, tap) => sum + weights[tap] * row[column], 0)),
  );
}

export async function deltaRule(operation: DeltaRule, step: TokenStep) {
  const { keyHeads, valueHeads, headSize, epsilon, decay } = operation;
  const [[bias], [rate]] = [await step.rows(decay.bias), await step.rows(decay.rate)];
  const heads = runsOf(step.read(operation.input), headSize);
  const states = step.state(operation, () => new Float32Array(valueHeads * headSize ** 2));
  const unit = (head: Float32Array) => {
    const length = Math.sqrt(dot(head, head) + epsilon);
    return head.map((value) => value / length);
  };

  return joined(
    runsOf(states, headSize ** 2).map((state, head) => {
      const query = unit(heads[head % keyHeads]);
      const key = unit(heads[keyHeads + (head % keyHeads)]);
      const value = heads[2 * keyHeads + head];
      const kept = Math.exp(rate[head] * Math.log1p(Math.exp(step.read(decay.input)[head] + bias[head])));
      const strength = CURVES.sigmoid(step.read(operation.strength)[head]);
      return Float32Array.from(runsOf(state, headSize), (row, index) => {
        for (let column = 0; column < headSize; column++) row[column] *= kept;
        const change = strength * (value[index] - dot(row, key));
        for (let column = 0; column < headSize; column++) row[column] += change * key[column];
        return dot(row, query) / Math.sqrt(headSize);
      });
    }),
  );
}
