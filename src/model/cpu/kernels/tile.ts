import { BLOCK_TYPES, isFloatType, type TensorType } from '../../weights/tensor-types.ts';
import { float16BytesOf, spreadBit, TILE_ROWS, tileLayoutOf, type Cell } from '../tile-layout.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import { access, at, i16x8, i32, i32x4, range, v128, words, type Code } from '../wasm/instructions.ts';
import { defineKernel, HEADER, type StepMaker } from './kernel.ts';

const FLOAT16_EXPONENT = 0x7c007c00;

/**
 * Lays rows out as tiles, a tile to a task. The products read every float16 as finite, so one that is not sets the
 * header's `damage`.
 */
export function tileKernel(type: TensorType): StepMaker<never, 'rows' | 'rowBytes' | 'tiles'> {
  const { bytes, cells } = tileLayoutOf(type);
  const holdsFloat16 = (cell: Cell): boolean =>
    isFloatType(type) ? type === 'F16' : float16BytesOf(BLOCK_TYPES[type]).includes(cell.byte);

  return defineKernel({
    name: `tile_${type}`,
    integers: ['rows', 'rowBytes', 'tiles'],
    write(code, { rows, rowBytes, tiles, task }) {
      const firstRow = i32.mul(task, TILE_ROWS);
      const sources = range(TILE_ROWS).map((row) => code.integer(at(rows, i32.add(firstRow, row), rowBytes)));
      const tile = code.integer(at(tiles, firstRow, rowBytes));
      const notFinite = code.vector(words(0));
      code.for(tile, at(tile, rowBytes, TILE_ROWS), TILE_ROWS * bytes, (block) => {
        for (const cell of cells) {
          const lanes = code.vector(gather(sources, cell));
          if (holdsFloat16(cell)) {
            const exponents = v128.and(lanes, words(FLOAT16_EXPONENT));
            code.set(notFinite, v128.or(notFinite, i16x8.eq(exponents, words(FLOAT16_EXPONENT))));
          }
          const offset = TILE_ROWS * cell.byte;
          if (cell.bytes === 2) code.do(['v128.store64_lane', `offset=${offset}`, 0, block, lanes]);
          else code.store(block, offset, cell.isSpread ? spread(code, lanes) : lanes);
        }
        for (const source of sources) code.advance(source, bytes);
      });
      code.when(v128.any_true(notFinite), () => code.do(access('i32.store', HEADER.damage, 0, 1)));
    },
  });
}

function gather(rows: Code[], { byte, bytes }: Cell): Code {
  return rows.reduce(
    (lanes, row, lane) => [`v128.load${8 * bytes}_lane`, `offset=${byte}`, lane, row, lanes],
    words(0),
  );
}

function spread(code: FunctionWriter, lanes: Code): Code {
  const moved = code.vector(words(0));
  for (const bit of range(32)) {
    const alone = i32x4.shr_u(i32x4.shl(lanes, 31 - bit), 31);
    code.set(moved, v128.or(moved, i32x4.shl(alone, spreadBit(bit))));
  }
  return moved;
}
