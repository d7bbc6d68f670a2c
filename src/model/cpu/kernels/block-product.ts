import type { BlockType } from '../../weights/blocks/block-type.ts';
import type { Cell } from '../tile-layout.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import { f32x4, i16x8, i32x4, loadSplat, range, type Code } from '../wasm/instructions.ts';
import { BlockReader } from './block-reader.ts';
import type { Product, Strip } from './product.ts';
import { inputFormatFor, STRIP, type InputFormat } from './pack-input.ts';

interface Group {
  levels: Code[];
  scale: Code;
  minimum: Code | undefined;
}

export function blockProduct(code: FunctionWriter, type: BlockType, cells: Cell[]): Product {
  const format = inputFormatFor(type, code.relaxed);
  const { isWide, stripColumns, groupSize } = format;

  function* strips(block: Code): Iterable<Strip> {
    const reader = new BlockReader(code, type, cells, block);
    const blockScale = reader.float16(type.scaleByte);
    const blockMinimum = type.minimum && reader.float16(type.minimum.byte);
    const unpack = (column: number): Group => ({
      levels: range(groupSize / 4).flatMap((quad) =>
        isWide ? reader.wideLevels(column + 4 * quad) : [reader.levels(column + 4 * quad)],
      ),
      scale: reader.scaledBy(blockScale, type.groupScale, Math.floor(column / type.groupSize)),
      minimum:
        blockMinimum && reader.scaledBy(blockMinimum, type.groupMinimum, Math.floor(column / type.groupSize)),
    });

    for (let column = 0; column < type.columns; column += stripColumns) {
      const groups = range(stripColumns / groupSize).map((group) => unpack(column + group * groupSize));
      yield (input, sum) =>
        groups.reduce((total, { levels, scale, minimum }, group) => {
          const dot = f32x4.convert_i32x4_s(dotOf(code, type, format, levels, input, group * groupSize));
          const inputScale = loadSplat(input, STRIP.scale);
          const inputSum = loadSplat(input, STRIP.sums + 4 * group);
          const product = code.vector(
            type.level.offset ? code.multiplyAdd(dot, inputScale, inputSum) : f32x4.mul(dot, inputScale),
          );
          return code.multiplyAdd(
            scale,
            product,
            minimum ? code.multiplyAdd(minimum, inputSum, total) : total,
          );
        }, sum);
    }
  }
  return strips;
}

/** The sum of the weights' levels times the input's, in 32 bits. */
function dotOf(
  code: FunctionWriter,
  { level }: BlockType,
  { isWide }: InputFormat,
  levels: Code[],
  input: Code,
  inputByte: number,
): Code {
  const multiply = isWide ? i32x4.dot_i16x8_s : i16x8.relaxed_dot_i8x16_i7x16_s;
  const products = levels.map((vector, index) => multiply(loadSplat(input, inputByte + 4 * index), vector));
  if (isWide) return sumOf(i32x4.add, products);

  // Sums stay in 16 bits for as many vectors as cannot overflow them: 8 of 4-bit levels, 2 of 6-bit ones.
  const span = 2 ** (7 - level.fields(0).reduce((bits, field) => bits + field.bits, 0));
  const runs = range(Math.ceil(levels.length / span)).map((run) =>
    products.slice(run * span, (run + 1) * span),
  );
  return sumOf(
    i32x4.add,
    runs.map((run) => i32x4.extadd_pairwise_i16x8_s(sumOf(i16x8.add, run))),
  );
}

const sumOf = (add: (a: Code, b: Code) => Code, terms: Code[]): Code =>
  terms.reduce((sum, term) => add(sum, term));
