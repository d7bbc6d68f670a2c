import type { FloatTypeName } from '../../weights/tensor-types.ts';
import { FLOAT_BLOCK_COLUMNS } from '../tile-layout.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import { f32x4, i32x4, load, loadSplat, range, v128, words, type Code } from '../wasm/instructions.ts';
import { fromFloat16 } from '../wasm/vector-math.ts';
import type { TileProduct, Strip } from './product.ts';

export function floatProduct(code: FunctionWriter, type: FloatTypeName): TileProduct {
  return (blocks) => {
    const columnsOf = (block: Code): Code[] =>
      range(FLOAT_BLOCK_COLUMNS).map((column) => code.vector(columnOf(type, block, column)));
    let unpacked: Code[][] | undefined;
    const strip: Strip = {
      unpack: () => void (unpacked = blocks.map(columnsOf)),
      addTo: (sums, input) =>
        sums.map((sum, tile) => {
          const [first, ...rest] = unpacked?.[tile] ?? columnsOf(blocks[tile]);
          // Summed apart from the running sum, so that one strip need not wait for the last.
          const product = rest.reduce(
            (total, weights, index) => code.multiplyAdd(weights, loadSplat(input, 4 + 4 * index), total),
            f32x4.mul(first, loadSplat(input)),
          );
          return code.vector(f32x4.add(product, sum));
        }),
    };
    return [strip];
  };
}

function columnOf(type: FloatTypeName, block: Code, column: number): Code {
  if (type === 'F32') return load(block, 16 * column);
  const pairs = load(block, 16 * Math.floor(column / 2));
  const isFirst = column % 2 === 0;
  if (type === 'F16') return fromFloat16(isFirst ? i32x4.shl(pairs, 16) : pairs);
  return isFirst ? i32x4.shl(pairs, 16) : v128.and(pairs, words(0xffff0000));
}
