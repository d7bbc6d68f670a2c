import { isFloatType, type TensorType } from '../../weights/tensor-types.ts';
import { isHalfWord, TILE_ROWS, tileLayoutOf } from '../tile-layout.ts';
import {
  access,
  at,
  i16x8,
  i32,
  range,
  shifted,
  shuffle,
  v128,
  words,
  type Code,
} from '../wasm/instructions.ts';
import { defineKernel, HEADER, type StepMaker } from './kernel.ts';

const FLOAT16_EXPONENT = 0x7c007c00;

/**
 * Lays rows of `blocks` blocks out as tiles, a tile to a task. The products read every float16 as finite, so one
 * that is not sets the header's `damage`.
 */
export function tileKernel(type: TensorType): StepMaker<never, 'rows' | 'blocks' | 'tiles'> {
  const { bytes, fileBytes, moves } = tileLayoutOf(type);
  const holdsFloat16 = (byte: number): boolean => (isFloatType(type) ? type === 'F16' : byte + 4 >= bytes);

  return defineKernel({
    name: `tile_${type}`,
    integers: ['rows', 'blocks', 'tiles'],
    write(code, { rows, blocks, tiles, task }) {
      const sources = range(TILE_ROWS).map((row) =>
        code.integer(at(rows, at(row, task, TILE_ROWS), i32.mul(blocks, fileBytes))),
      );
      const tileBytes = i32.mul(blocks, TILE_ROWS * bytes);
      const tile = code.integer(at(tiles, task, tileBytes));
      const notFinite = code.vector(words(0));
      code.for(tile, i32.add(tile, tileBytes), TILE_ROWS * bytes, (block) => {
        const stored = range(Math.ceil(fileBytes / 4)).map((word) => code.vector(gather(sources, 4 * word)));
        for (let byte = 0; byte < bytes; byte += 4) {
          const parts = moves
            .filter(({ to }) => to === byte)
            .map(({ from, mask, distance }) => shifted(v128.and(stored[from / 4], words(mask)), distance));
          const lanes = code.vector(parts.reduce((word, part) => v128.or(word, part)));
          if (holdsFloat16(byte)) {
            const exponents = v128.and(lanes, words(FLOAT16_EXPONENT));
            code.set(notFinite, v128.or(notFinite, i16x8.eq(exponents, words(FLOAT16_EXPONENT))));
          }
          if (isHalfWord(bytes, byte)) {
            const halves = shuffle(2, [0, 2, 4, 6, 0, 2, 4, 6], lanes, lanes);
            code.do(['v128.store64_lane', `offset=${TILE_ROWS * byte}`, 0, block, halves]);
          } else code.store(block, TILE_ROWS * byte, lanes);
        }
        for (const source of sources) code.advance(source, fileBytes);
      });
      code.when(v128.any_true(notFinite), () => code.do(access('i32.store', HEADER.damage, 0, 1)));
    },
  });
}

const gather = (rows: Code[], byte: number): Code =>
  rows.reduce((lanes, row, lane) => ['v128.load32_lane', `offset=${byte}`, lane, row, lanes], words(0));
