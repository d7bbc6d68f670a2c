import type { FunctionWriter, Variable } from '../wasm/function-writer.ts';
import { at, f32x4, floats, i16x8, i32, load, range, storeLane, type Code } from '../wasm/instructions.ts';
import { rounded, sumOfSquares } from '../wasm/vector-math.ts';
import { headLayout, inPage, LARGEST_LEVEL, LINE, PAGE_POSITIONS, queryLayout } from './cache-page.ts';
import { defineKernel, rowOf, type StepMaker } from './kernel.ts';

/**
 * Rounds a head, and gives its scale. The head's length becomes the largest level, so that no product of two heads
 * overflows 32 bits. `store` gets eight levels at a time.
 */
function roundHead(
  code: FunctionWriter,
  address: Code,
  headSize: number,
  store: (levels: Variable, column: Variable) => void,
): Code {
  const head = code.integer(address);
  const length = code.vector(f32x4.sqrt(f32x4.add(sumOfSquares(code, head, headSize), floats(1e-20))));
  const inverse = code.vector(f32x4.div(floats(LARGEST_LEVEL), length));
  code.for(0, headSize, 8, (column) => {
    const halves = [0, 16].map((offset) => rounded(f32x4.mul(load(at(head, column, 4), offset), inverse)));
    store(code.vector(i16x8.narrow_i32x4_s(...halves)), column);
  });
  return f32x4.div(length, floats(LARGEST_LEVEL));
}

export function roundQueriesKernel(headSize: number): StepMaker<'input' | 'output', 'heads' | 'scale'> {
  const layout = queryLayout(headSize);
  return defineKernel({
    name: `round_queries_${headSize}`,
    activations: ['input', 'output'],
    integers: ['heads'],
    floats: ['scale'],
    write(code, { input, output, heads, scale, task }) {
      code.for(0, heads, 1, (head) => {
        const query = code.integer(at(rowOf(output, task), head, layout.bytes));
        const size = roundHead(code, at(rowOf(input, task), head, 4 * headSize), headSize, (levels, column) =>
          code.store(at(query, column, 2), 0, levels),
        );
        code.storeFloat(query, layout.scale, f32x4.mul(size, scale));
      });
    },
  });
}

/** A task is a head, for the tokens of a pass share lines. */
export function storeKernel(headSize: number): StepMaker<'keys' | 'values', 'cache'> {
  const layout = headLayout(headSize);
  return defineKernel({
    name: `store_${headSize}`,
    activations: ['keys', 'values'],
    integers: ['cache'],
    write(code, { keys, values, cache, position, tokenCount, task }) {
      code.for(0, tokenCount, 1, (token) => {
        const page = code.integer(inPage(i32.add(position, token), at(cache, task, layout.bytes)));
        const slot = code.integer(i32.rem_u(i32.add(position, token), PAGE_POSITIONS));
        const [key, value] = [keys, values].map((rows) => at(rowOf(rows, token), task, 4 * headSize));

        const keyRun = at(page, i32.div_u(slot, LINE.pairs), (headSize / 2) * LINE.bytes);
        const keyStart = code.integer(at(keyRun, i32.rem_u(slot, LINE.pairs), 4));
        const keyScale = roundHead(code, key, headSize, (levels, column) => {
          const line = code.integer(at(keyStart, column, LINE.bytes / 2));
          for (const pair of range(4)) code.do(storeLane(32, line, pair * LINE.bytes, pair, levels));
        });
        code.storeFloat(at(page, slot, 4), layout.keyScales, keyScale);

        const valueStart = code.integer(at(at(page, i32.div_u(slot, 2), LINE.bytes), i32.rem_u(slot, 2), 2));
        const valueScale = roundHead(code, value, headSize, (levels, column) => {
          const run = at(valueStart, i32.div_u(column, LINE.pairs), (PAGE_POSITIONS / 2) * LINE.bytes);
          const first = code.integer(at(run, i32.rem_u(column, LINE.pairs), 4));
          for (const lane of range(8)) code.do(storeLane(16, first, layout.values + 4 * lane, lane, levels));
        });
        code.storeFloat(at(page, slot, 4), layout.valueScales, valueScale);
      });
    },
  });
}
