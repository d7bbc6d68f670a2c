import type { FunctionWriter, Variable } from '../wasm/function-writer.ts';
import {
  at,
  f32x4,
  floats,
  i16x8,
  i32,
  i32x4,
  lanesBelow,
  lesser,
  load,
  loadSplat,
  range,
  v128,
  words,
  type Code,
} from '../wasm/instructions.ts';
import { acrossLanes, exp, rounded } from '../wasm/vector-math.ts';
import { headLayout, inPage, LARGEST_LEVEL, LINE, PAGE_POSITIONS, queryLayout } from './cache-page.ts';
import { defineKernel, rowOf, type StepMaker } from './kernel.ts';

const UNSEEN_SCORE = -1e30;

/**
 * A task is one query head of one token. It goes through the cache page by page, and rescales what it has summed
 * whenever it meets a higher score, so no row of scores is kept.
 */
export function attendKernel(
  headSize: number,
): StepMaker<'queries' | 'output', 'cache' | 'queriesPerHead' | 'window'> {
  const [layout, queryParts] = [headLayout(headSize), queryLayout(headSize)];
  return defineKernel({
    name: `attend_${headSize}`,
    activations: ['queries', 'output'],
    integers: ['cache', 'queriesPerHead', 'window'],
    write(code, { queries, output, cache, queriesPerHead, window, position, tokenCount, task }) {
      // Tasks in a row share a head, which so stays in the processor's cache.
      const [head, token] = [i32.div_u(task, tokenCount), i32.rem_u(task, tokenCount)].map((n) =>
        code.integer(n),
      );
      const query = code.integer(at(rowOf(queries, token), head, queryParts.bytes));
      const sums = code.integer(at(rowOf(output, token), head, 4 * headSize));
      const sumsEnd = i32.add(sums, 4 * headSize);
      const offset = code.integer(at(cache, i32.div_u(head, queriesPerHead), layout.bytes));
      const end = code.integer(i32.add(i32.add(position, token), 1));
      const seenCount = code.integer(lesser(window, end));
      const first = code.integer(i32.sub(end, seenCount));
      const highest = code.vector(floats(UNSEEN_SCORE));
      const total = code.vector(floats(0));
      code.for(sums, sumsEnd, 16, (sum) => code.store(sum, 0, floats(0)));

      code.for(i32.and(first, -PAGE_POSITIONS), end, PAGE_POSITIONS, (pageStart) => {
        const page = code.integer(inPage(pageStart, offset));
        // A position before the first wraps round, and so is not below the count.
        const isSeen = (quad: number): Code =>
          lanesBelow(i32.add(i32.sub(pageStart, first), 4 * quad), seenCount);
        const line = code.integer(page);
        const scores = [0, 1].flatMap((run) =>
          multiplyLines(code, line, query, headSize / 2).map((dot, index) => {
            const quad = 4 * run + index;
            const scale = f32x4.mul(
              load(page, layout.keyScales + 16 * quad),
              loadSplat(query, queryParts.scale),
            );
            return code.vector(v128.bitselect(f32x4.mul(dot, scale), floats(UNSEEN_SCORE), isSeen(quad)));
          }),
        );

        const peak = acrossLanes(
          code,
          f32x4.pmax,
          scores.reduce<Code>((a, b) => f32x4.pmax(a, b), highest),
        );
        const kept = code.vector(exp(code, f32x4.sub(highest, peak)));
        code.set(highest, peak);
        code.set(total, f32x4.mul(total, kept));
        const weights = scores.map((score, quad) => {
          const power = code.vector(exp(code, f32x4.sub(score, peak)));
          code.set(total, f32x4.add(total, power));
          return code.vector(
            v128.and(f32x4.mul(power, load(page, layout.valueScales + 16 * quad)), isSeen(quad)),
          );
        });
        const levels = code.integer(i32.add(query, queryParts.weights));
        const scale = roundWeights(code, weights, levels);

        code.set(line, i32.add(page, layout.values));
        code.for(sums, sumsEnd, LINE.bytes, (sum) => {
          multiplyLines(code, line, levels, PAGE_POSITIONS / 2).forEach((dot, quad) =>
            code.store(sum, 16 * quad, code.multiplyAdd(dot, scale, f32x4.mul(load(sum, 16 * quad), kept))),
          );
        });
      });

      const divisor = acrossLanes(code, f32x4.add, total);
      code.for(sums, sumsEnd, 16, (sum) => code.store(sum, 0, f32x4.div(load(sum), divisor)));
    },
  });
}

/** Sums `count` lines, each times its own pair of `factors`, into 16 floats. It moves `line` past them. */
function multiplyLines(code: FunctionWriter, line: Variable, factors: Code, count: number): Code[] {
  const sums = range(4).map(() => code.vector(words(0)));
  code.for(factors, i32.add(factors, 4 * count), 8, (pairs) => {
    for (const step of [0, 1]) {
      const pair = code.vector(loadSplat(pairs, 4 * step));
      sums.forEach((sum, quad) =>
        code.set(sum, i32x4.add(sum, i32x4.dot_i16x8_s(load(line, step * LINE.bytes + 16 * quad), pair))),
      );
    }
    code.advance(line, 2 * LINE.bytes);
  });
  return sums.map((sum) => f32x4.convert_i32x4_s(sum));
}

/** Stores levels that add up to the largest, so that no sum of values overflows. Gives their scale. */
function roundWeights(code: FunctionWriter, weights: Code[], address: Code): Code {
  const sum = acrossLanes(
    code,
    f32x4.add,
    weights.reduce((a, b) => f32x4.add(a, b), floats(1e-30)),
  );
  const inverse = code.vector(f32x4.div(floats(LARGEST_LEVEL), sum));
  const levels = weights.map((weight) => rounded(f32x4.mul(weight, inverse)));
  for (const eight of range(4)) {
    code.store(address, 16 * eight, i16x8.narrow_i32x4_s(levels[2 * eight], levels[2 * eight + 1]));
  }
  return code.vector(f32x4.mul(sum, floats(1 / LARGEST_LEVEL)));
}
