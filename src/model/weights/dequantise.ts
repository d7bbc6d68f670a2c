import type { BlockType, PackedNumber } from './blocks/block-type.ts';
import { BLOCK_TYPES, isFloatType, type FloatTypeName, type TensorType } from './tensor-types.ts';

/** The plain reading of whole rows. It serves small tensors, and judges the kernels. */
export function dequantise(bytes: Uint8Array, type: TensorType): Float32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return isFloatType(type) ? readFloatRows(view, type) : readBlocks(view, BLOCK_TYPES[type]);
}

/** Node 20 has no Float16Array. The bits are a sign, 5 of exponent and 10 of fraction. */
export function float16Value(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

function readFloatRows(view: DataView, type: FloatTypeName): Float32Array {
  if (type === 'F32') {
    return new Float32Array(view.byteLength / 4).map((_, index) => view.getFloat32(4 * index, true));
  }
  const halves = new Uint32Array(view.byteLength / 2).map((_, index) => view.getUint16(2 * index, true));
  if (type === 'F16') return Float32Array.from(halves, float16Value);
  return new Float32Array(halves.map((half) => half << 16).buffer);
}

function readBlocks(view: DataView, type: BlockType): Float32Array {
  const { columns, groupSize, minimum } = type;
  const level = numberReader(view, type.level, columns);
  const groupScale = numberReader(view, type.groupScale, columns / groupSize);
  const groupMinimum = numberReader(view, type.groupMinimum, columns / groupSize);
  const weights = new Float32Array((view.byteLength / type.bytes) * columns);

  for (let block = 0, index = 0; block < view.byteLength; block += type.bytes) {
    const scale = float16Value(view.getUint16(block + type.scaleByte, true));
    const base = minimum ? minimum.sign * float16Value(view.getUint16(block + minimum.byte, true)) : 0;
    for (let column = 0; column < columns; column++) {
      const group = Math.floor(column / groupSize);
      weights[index++] =
        scale * groupScale(block, group) * level(block, column) + base * groupMinimum(block, group);
    }
  }
  return weights;
}

function numberReader(
  view: DataView,
  packed: PackedNumber | undefined,
  count: number,
): (blockByte: number, index: number) => number {
  if (!packed) return () => 1;
  const highestFirst = Array.from({ length: count }, (_, index) => packed.fields(index).reverse());
  return (blockByte, index) => {
    let value = 0;
    for (const { byte, shift, bits } of highestFirst[index]) {
      value = (value << bits) | ((view.getUint8(blockByte + byte) >> shift) & ((1 << bits) - 1));
    }
    if (packed.table) return packed.table[value];
    return packed.signed ? (value << 24) >> 24 : value - (packed.offset ?? 0);
  };
}
