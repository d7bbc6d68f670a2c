import { BLOCK_TYPES, isFloatType, type TensorType } from '../../weights/tensor-types.ts';
import { TILE_ROWS, tileLayoutOf } from '../tile-layout.ts';
import { at, i32, load, words } from '../wasm/instructions.ts';
import { blockProduct } from './block-product.ts';
import { floatProduct } from './float-product.ts';
import { defineKernel, rowOf, shareOf, type StepMaker } from './kernel.ts';
import { packingFor } from './pack-input.ts';

/** Their outputs fill a cache line, so that no two threads write one. */
export const TILES_IN_LINE = 4;

/** Multiplies a packed input by a matrix's tiles. A `bias` of 0 is none. */
export function multiplyKernel(
  type: TensorType,
): StepMaker<'input' | 'output', 'tiles' | 'tileCount' | 'tileBytes' | 'bias'> {
  return defineKernel({
    name: `multiply_${type}`,
    activations: ['input', 'output'],
    integers: ['tiles', 'tileCount', 'tileBytes', 'bias'],
    write(code, given) {
      const { output, tileBytes, tokenCount, bias } = given;
      const { bytes, cells } = tileLayoutOf(type);
      const { stripBytes } = packingFor(type, code.relaxed);
      const stripsOf = isFloatType(type)
        ? floatProduct(code, type)
        : blockProduct(code, BLOCK_TYPES[type], cells);
      const [firstTile, endTile] = shareOf(code, given, given.tileCount, TILES_IN_LINE);

      code.for(firstTile, endTile, 1, (tile) => {
        const input = code.integer(given.input.start);
        const start = code.integer(at(given.tiles, tile, tileBytes));
        const end = i32.add(start, tileBytes);
        const firstSum = code.integer(at(output.start, tile, 16));
        const sum = code.vector(words(0));
        code.when(bias, () => code.set(sum, load(at(bias, tile, 16))));

        code.when(i32.eq(tokenCount, 1), () => {
          code.for(start, end, TILE_ROWS * bytes, (block) => {
            for (const strip of stripsOf(block)) {
              code.set(sum, strip(input, sum));
              // Without a store here, Node 20 moves all of a block's loads to its start, and spills them.
              code.store(firstSum, 0, sum);
              code.advance(input, stripBytes);
            }
          });
        });

        // A strip is unpacked once for all tokens, whose sums stay in the output.
        code.when(i32.gt_u(tokenCount, 1), () => {
          const endSum = code.integer(at(rowOf(output, tokenCount), tile, 16));
          code.for(firstSum, endSum, output.stride, (address) => code.store(address, 0, sum));
          code.for(start, end, TILE_ROWS * bytes, (block) => {
            for (const strip of stripsOf(block)) {
              const address = code.integer(firstSum);
              code.repeat(i32.lt_u(address, endSum), () => {
                code.store(address, 0, strip(input, load(address)));
                code.advance(input, stripBytes);
                code.advance(address, output.stride);
              });
            }
          });
        });
      });
    },
  });
}
