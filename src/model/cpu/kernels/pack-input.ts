import type { BlockType } from '../../weights/blocks/block-type.ts';
import { BLOCK_TYPES, isFloatType, type TensorType } from '../../weights/tensor-types.ts';
import { FLOAT_BLOCK_COLUMNS } from '../tile-layout.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import {
  at,
  f32x4,
  floats,
  i16x8,
  i32,
  i32x4,
  i8x16,
  lanesBelow,
  load,
  range,
  shuffle,
  v128,
  type Code,
} from '../wasm/instructions.ts';
import { acrossLanes, greaterMagnitude, rounded } from '../wasm/vector-math.ts';
import { defineKernel, rowOf, shareOf, type StepMaker } from './kernel.ts';

/**
 * A few columns of one token's rounded input, by byte: 32 bytes of levels, a float scale, and for each group of the
 * weights a float, which is `sumFactor` times the sum of the group's inputs.
 */
export const STRIP = { scale: 32, sums: 36, bytes: 48 };

export interface InputFormat {
  /** Levels of 16 bits, with each four columns in the order 0, 2, 1, 3. Otherwise they have 8 bits. */
  isWide: boolean;
  stripColumns: number;
  groupSize: number;
  /** With it, a group's offset or minimum costs one step, and not one for each weight. */
  sumFactor: number;
}

/** Only relaxed SIMD multiplies bytes, and one side must be of 7 bits with no sign. */
export function inputFormatFor({ level, groupSize, minimum }: BlockType, relaxed: boolean): InputFormat {
  const isWide = !relaxed || Boolean(level.signed || level.table);
  const stripColumns = isWide ? 16 : 32;
  const sumFactor = minimum?.sign ?? -(level.offset ?? 0);
  return { isWide, stripColumns, groupSize: Math.min(groupSize, stripColumns), sumFactor };
}

/** How the input of a type's products is laid out. Types whose packings have one name can share an input. */
export interface Packing {
  name: string;
  stripColumns: number;
  stripBytes: number;
  write(code: FunctionWriter, values: Code[], strip: Code): void;
}

export function packingFor(type: TensorType, relaxed: boolean): Packing {
  if (isFloatType(type)) {
    return {
      name: 'floats',
      stripColumns: FLOAT_BLOCK_COLUMNS,
      stripBytes: 4 * FLOAT_BLOCK_COLUMNS,
      write: (code, values, strip) => values.forEach((value, quad) => code.store(strip, 16 * quad, value)),
    };
  }
  const format = inputFormatFor(BLOCK_TYPES[type], relaxed);
  return {
    name: [format.stripColumns, format.groupSize, format.sumFactor].join('_'),
    stripColumns: format.stripColumns,
    stripBytes: STRIP.bytes,
    write: (code, values, strip) => writeRounded(code, format, values, strip),
  };
}

/** Lays out every token's first strip, then every token's second, and so on: the order in which products read. */
export function packKernel(packing: Packing): StepMaker<'input' | 'output', 'width'> {
  const { stripColumns, stripBytes } = packing;
  return defineKernel({
    name: `pack_${packing.name}`,
    activations: ['input', 'output'],
    integers: ['width'],
    write(code, given) {
      const { input, output, width, tokenCount } = given;
      const [first, end] = shareOf(code, given, width, stripColumns);
      const stripsBefore = i32.mul(i32.div_u(first, stripColumns), tokenCount);
      const strip = code.integer(at(output.start, stripsBefore, stripBytes));
      code.for(first, end, stripColumns, (column) => {
        code.for(0, tokenCount, 1, (token) => {
          const source = code.integer(at(rowOf(input, token), column, 4));
          const values = range(stripColumns / 4).map((quad) => {
            const value = load(source, 16 * quad);
            // Only a row of floats can end within a strip.
            const mayEnd = stripColumns === FLOAT_BLOCK_COLUMNS;
            return code.vector(
              mayEnd ? v128.and(value, lanesBelow(i32.add(column, 4 * quad), width)) : value,
            );
          });
          packing.write(code, values, strip);
          code.advance(strip, stripBytes);
        });
      });
    },
  });
}

function writeRounded(code: FunctionWriter, format: InputFormat, values: Code[], strip: Code): void {
  const { isWide, stripColumns, groupSize, sumFactor } = format;
  const largest = floats(isWide ? 32767 : 127);
  const peak = acrossLanes(code, i32x4.max_s, values.reduce(greaterMagnitude, floats(1e-20)));
  const scale = code.vector(f32x4.div(peak, largest));
  const inverse = code.vector(f32x4.div(largest, peak));
  const levels = values.map((value) => code.vector(rounded(f32x4.mul(value, inverse))));
  const eights = range(stripColumns / 8).map((eight) =>
    code.vector(i16x8.narrow_i32x4_s(levels[2 * eight], levels[2 * eight + 1])),
  );
  for (const half of [0, 1]) {
    const packed = isWide
      ? shuffle(2, [0, 2, 1, 3, 4, 6, 5, 7], eights[half], eights[half])
      : i8x16.narrow_i16x8_s(eights[2 * half], eights[2 * half + 1]);
    code.store(strip, 16 * half, packed);
  }
  code.storeFloat(strip, STRIP.scale, scale);

  for (const group of range(sumFactor ? stripColumns / groupSize : 0)) {
    const members: Code[] = levels.slice((group * groupSize) / 4, ((group + 1) * groupSize) / 4);
    const sum = acrossLanes(
      code,
      i32x4.add,
      members.reduce((total, level) => i32x4.add(total, level)),
    );
    const factor = f32x4.mul(scale, floats(sumFactor));
    code.storeFloat(strip, STRIP.sums + 4 * group, f32x4.mul(f32x4.convert_i32x4_s(sum), factor));
  }
}
