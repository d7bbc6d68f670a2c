import type { Curve } from '../../program.ts';
import { at, f32x4, floats, i32, load, loadSplat, range, type Code } from '../wasm/instructions.ts';
import { curved, exp, sigmoid, softplus, sumOfSquares } from '../wasm/vector-math.ts';
import { defineKernel, rowOf, shareOf, type Rows, type StepMaker } from './kernel.ts';

/** For each four columns, `weights` has a vector for each tap, and so has `state`, which leaves its last unused. */
export function convolveKernel(
  taps: number,
  curve: Curve,
): StepMaker<'input' | 'output', 'width' | 'weights' | 'state'> {
  return defineKernel({
    name: `convolve_${taps}_${curve}`,
    activations: ['input', 'output'],
    integers: ['width', 'weights', 'state'],
    write(code, given) {
      const { input, output, tokenCount } = given;
      const [first, end] = shareOf(code, given, given.width, 16);
      code.for(first, end, 4, (column) => {
        const [weights, state] = [given.weights, given.state].map((start) =>
          code.integer(at(start, column, 4 * taps)),
        );
        code.for(0, tokenCount, 1, (token) => {
          const past = range(taps - 1).map((tap) => load(state, 16 * tap));
          const inputs = [...past, load(at(rowOf(input, token), column, 4))].map((value) =>
            code.vector(value),
          );
          const sum = inputs.reduce(
            (total, value, tap) => code.multiplyAdd(value, load(weights, 16 * tap), total),
            floats(0),
          );
          code.store(at(rowOf(output, token), column, 4), 0, curved(code, curve, sum));
          inputs.slice(1).forEach((value, tap) => code.store(state, 16 * tap, value));
        });
      });
    },
  });
}

/** A task is a value head. Its state lies in runs of 16 rows, column after column, so that no sum crosses lanes. */
export const deltaRuleKernel = defineKernel({
  name: 'delta_rule',
  activations: ['input', 'decay', 'strength', 'output'],
  integers: ['state', 'keyHeads', 'headSize', 'decayBias', 'decayRate'],
  floats: ['epsilon', 'outputScale'],
  write(code, given) {
    const { keyHeads, headSize, task } = given;
    const headBytes = code.integer(i32.mul(headSize, 4));
    const ofHead = (floatRow: Code): Code => loadSplat(at(floatRow, task, 4));

    code.for(0, given.tokenCount, 1, (token) => {
      const headOf = (rows: Rows, head: Code): Code => code.integer(at(rowOf(rows, token), head, headBytes));
      const query = headOf(given.input, i32.rem_u(task, keyHeads));
      const key = code.integer(at(query, keyHeads, headBytes));
      const value = headOf(given.input, at(task, keyHeads, 2));
      const output = headOf(given.output, task);
      const [queryScale, keyScale] = [query, key].map((head) =>
        code.vector(
          f32x4.div(floats(1), f32x4.sqrt(f32x4.add(sumOfSquares(code, head, headSize), given.epsilon))),
        ),
      );
      const step = softplus(code, f32x4.add(ofHead(rowOf(given.decay, token)), ofHead(given.decayBias)));
      const kept = code.vector(exp(code, f32x4.mul(step, ofHead(given.decayRate))));
      const strength = code.vector(f32x4.mul(sigmoid(code, ofHead(rowOf(given.strength, token))), keyScale));

      code.for(0, headBytes, 64, (rowByte) => {
        const run = code.integer(at(given.state, at(rowByte, task, headBytes), headSize));
        /** Sums what `entryOf` gives for each column, times that column of `factors`. */
        const sumColumns = (
          factors: Code,
          entryOf: (column: Code, quad: number, byte: Code) => Code,
        ): Code[] => {
          const sums = range(4).map(() => code.vector(floats(0)));
          code.for(0, headBytes, 4, (byte) => {
            const column = code.integer(at(run, byte, 16));
            const factor = code.vector(loadSplat(i32.add(factors, byte)));
            sums.forEach((sum, quad) =>
              code.set(sum, code.multiplyAdd(entryOf(column, quad, byte), factor, sum)),
            );
          });
          return sums;
        };

        const changes = sumColumns(key, (column, quad) => load(column, 16 * quad)).map((recalled, quad) => {
          const expected = f32x4.mul(recalled, f32x4.mul(kept, keyScale));
          return code.vector(
            f32x4.mul(f32x4.sub(load(i32.add(value, rowByte), 16 * quad), expected), strength),
          );
        });
        sumColumns(query, (column, quad, byte) => {
          const decayed = f32x4.mul(load(column, 16 * quad), kept);
          const entry = code.vector(code.multiplyAdd(changes[quad], loadSplat(i32.add(key, byte)), decayed));
          code.store(column, 16 * quad, entry);
          return entry;
        }).forEach((sum, quad) =>
          code.store(
            i32.add(output, rowByte),
            16 * quad,
            f32x4.mul(sum, f32x4.mul(queryScale, given.outputScale)),
          ),
        );
      });
    });
  },
});
