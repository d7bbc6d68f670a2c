import type { BlockType } from './blocks/block-type.ts';
import { Q2_K, Q3_K, Q4_K, Q5_K, Q6_K } from './blocks/k-blocks.ts';
import { Q4_0, Q4_1, Q5_0, Q5_1, Q8_0 } from './blocks/small-blocks.ts';
import { IQ4_NL, IQ4_XS } from './blocks/table-blocks.ts';

export const FLOAT_BYTES = { F32: 4, F16: 2, BF16: 2 };

export const BLOCK_TYPES = {
  Q8_0,
  Q4_0,
  Q4_1,
  Q5_0,
  Q5_1,
  Q2_K,
  Q3_K,
  Q4_K,
  Q5_K,
  Q6_K,
  IQ4_NL,
  IQ4_XS,
} satisfies Record<string, BlockType>;

export type FloatTypeName = keyof typeof FLOAT_BYTES;
export type BlockTypeName = keyof typeof BLOCK_TYPES;
export type TensorType = FloatTypeName | BlockTypeName;

export const TENSOR_TYPES = Object.keys({ ...FLOAT_BYTES, ...BLOCK_TYPES }) as TensorType[];

export function isFloatType(type: string): type is FloatTypeName {
  return Object.hasOwn(FLOAT_BYTES, type);
}

/** A quantised row holds whole blocks. */
export function rowBytes(type: TensorType, columns: number): number {
  if (isFloatType(type)) return columns * FLOAT_BYTES[type];
  return (columns / BLOCK_TYPES[type].columns) * BLOCK_TYPES[type].bytes;
}
