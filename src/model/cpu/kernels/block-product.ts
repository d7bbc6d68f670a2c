import type { BlockType } from '../../weights/blocks/block-type.ts';
import { bitsOf, repacked } from '../repack.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import { f32x4, i16x8, i32x4, loadSplat, range, type Code } from '../wasm/instructions.ts';
import { BlockReader } from './block-reader.ts';
import { inputFormatFor, STRIP } from './pack-input.ts';
import type { TileProduct, Strip } from './product.ts';

export function blockProduct(code: FunctionWriter, stored: BlockType): TileProduct {
  const type = repacked(stored);
  const { isWide, stripColumns, groupSize } = inputFormatFor(type, code.relaxed);
  const vectorColumns = isWide ? 2 : 4;
  const multiply = isWide ? i32x4.dot_i16x8_s : i16x8.relaxed_dot_i8x16_i7x16_s;
  const levelsOf = (reader: BlockReader, column: number): Code =>
    isWide ? reader.wideLevels(column) : reader.levels(column);

  /** Each tile's levels times the input's, in 32 bits. Each step is written at once, so that few vectors are live. */
  function dotsOf(readers: BlockReader[], column: number, inputOf: (column: number) => Code): Code[] {
    // Sums stay in 16 bits for as many columns as cannot overflow them: 32 of 4-bit levels, 8 of 6-bit ones.
    const runColumns = isWide ? groupSize : Math.min(groupSize, 2 ** (9 - bitsOf(type.level)));
    return sumEach(i32x4.add, steps(groupSize, runColumns), (run) => {
      const sums = sumEach(isWide ? i32x4.add : i16x8.add, steps(runColumns, vectorColumns), (step) => {
        const inputs = inputOf(column + run + step);
        return readers.map((reader) => code.vector(multiply(inputs, levelsOf(reader, column + run + step))));
      });
      return isWide ? sums : sums.map((sum) => code.vector(i32x4.extadd_pairwise_i16x8_s(sum)));
    });
  }

  function sumEach(
    add: (a: Code, b: Code) => Code,
    [first, ...rest]: number[],
    termsOf: (step: number) => Code[],
  ): Code[] {
    return rest.reduce(
      (sums, step) => termsOf(step).map((term, tile) => code.vector(add(sums[tile], term))),
      termsOf(first),
    );
  }

  const strip = (readers: BlockReader[], firstColumn: number): Strip => ({
    unpack() {
      for (const column of steps(stripColumns, vectorColumns).map((step) => firstColumn + step)) {
        for (const reader of readers) {
          levelsOf(reader, column);
          reader.scale(column);
          reader.minimum(column);
        }
      }
    },
    addTo: (sums, input) =>
      steps(stripColumns, groupSize).reduce((before, groupStart, group) => {
        const inputAt = (byte: number): Code => code.vector(loadSplat(input, byte));
        const column = firstColumn + groupStart;
        const dots = dotsOf(readers, column, (first) => inputAt((4 * (first - firstColumn)) / vectorColumns));
        const inputScale = inputAt(STRIP.scale);
        const inputSum = type.level.offset || type.minimum ? inputAt(STRIP.sums + 4 * group) : [];
        return readers.map((reader, tile) => {
          const dot = f32x4.convert_i32x4_s(dots[tile]);
          const minimum = reader.minimum(column);
          return code.vector(
            code.multiplyAdd(
              type.level.offset ? code.multiplyAdd(dot, inputScale, inputSum) : f32x4.mul(dot, inputScale),
              reader.scale(column),
              minimum ? code.multiplyAdd(inputSum, minimum, before[tile]) : before[tile],
            ),
          );
        });
      }, sums),
  });

  return (blocks) => {
    const readers = blocks.map((block) => new BlockReader(code, type, block));
    return steps(type.columns, stripColumns).map((column) => strip(readers, column));
  };
}

const steps = (end: number, step: number): number[] =>
  range(Math.ceil(end / step)).map((index) => index * step);
