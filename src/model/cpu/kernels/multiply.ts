import { BLOCK_TYPES, isFloatType, type TensorType } from '../../weights/tensor-types.ts';
import { TILE_ROWS, tileLayoutOf, TILES_IN_LINE } from '../tile-layout.ts';
import { at, i32, load, range, words, type Code } from '../wasm/instructions.ts';
import { blockProduct } from './block-product.ts';
import { floatProduct } from './float-product.ts';
import { defineKernel, rowOf, shareOf, type StepMaker } from './kernel.ts';
import { packingFor } from './pack-input.ts';

/**
 * A lone token meets two tiles at once, which is 10 to 20% faster. They share its loads, and lie far apart, as memory
 * is read fastest so. But a type with short groups leaves no registers for a second tile.
 */
const streamsFor = (type: TensorType): number =>
  isFloatType(type) || BLOCK_TYPES[type].groupSize === 32 ? 2 : 1;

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
      const blockBytes = TILE_ROWS * tileLayoutOf(type).bytes;
      const { stripBytes } = packingFor(type, code.relaxed);
      const stripsOf = isFloatType(type) ? floatProduct(code, type) : blockProduct(code, BLOCK_TYPES[type]);
      const [firstTile, endTile] = shareOf(code, given, given.tileCount, TILES_IN_LINE);
      const eachBlock = (tile: Code, write: (block: Code) => void): void => {
        const start = code.integer(at(given.tiles, tile, tileBytes));
        code.for(start, i32.add(start, tileBytes), blockBytes, write);
      };

      code.for(0, tokenCount, 1, (token) => {
        const row = code.integer(rowOf(output, token));
        code.for(i32.mul(firstTile, 16), i32.mul(endTile, 16), 16, (byte) => {
          const first = code.vector(words(0));
          code.when(bias, () => code.set(first, load(i32.add(bias, byte))));
          code.store(i32.add(row, byte), 0, first);
        });
      });

      code.when(i32.eq(tokenCount, 1), () => {
        const streams = streamsFor(type);
        const share = code.integer(i32.div_u(i32.sub(endTile, firstTile), streams));
        const gap = code.integer(i32.mul(share, tileBytes));
        code.for(firstTile, i32.add(firstTile, share), 1, (tile) => {
          const input = code.integer(given.input.start);
          const addresses = range(streams).map((stream) =>
            code.integer(at(output.start, at(tile, share, stream), 16)),
          );
          const sums = addresses.map((address) => code.vector(load(address)));
          eachBlock(tile, (block) => {
            const strips = stripsOf(range(streams).map((stream) => code.integer(at(block, gap, stream))));
            strips.forEach((strip, index) => {
              strip.addTo(sums, code.integer(i32.add(input, index * stripBytes))).forEach((sum, stream) => {
                code.set(sums[stream], sum);
                // Without a store here, Node 20 moves all of a block's loads to its start, and spills them.
                code.store(addresses[stream], 0, sums[stream]);
              });
            });
            code.advance(input, strips.length * stripBytes);
          });
        });
      });

      // A strip is unpacked once for all tokens, whose sums stay in the output.
      code.when(i32.gt_u(tokenCount, 1), () => {
        code.for(firstTile, endTile, 1, (tile) => {
          const input = code.integer(given.input.start);
          const firstSum = code.integer(at(output.start, tile, 16));
          const endSum = code.integer(at(rowOf(output, tokenCount), tile, 16));
          eachBlock(tile, (block) => {
            for (const strip of stripsOf([block])) {
              strip.unpack();
              const address = code.integer(firstSum);
              code.repeat(i32.lt_u(address, endSum), () => {
                code.store(address, 0, strip.addTo([code.vector(load(address))], input)[0]);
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
