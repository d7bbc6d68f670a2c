import { layered, type BitField, type BlockType } from './block-type.ts';

export const Q2_K: BlockType = {
  columns: 256,
  bytes: 84,
  groupSize: 16,
  level: { fields: (column) => [layered(16, 32, 2, column)] },
  scaleByte: 80,
  groupScale: { fields: (group) => [{ byte: group, shift: 0, bits: 4 }] },
  minimum: { byte: 82, sign: -1 },
  groupMinimum: { fields: (group) => [{ byte: group, shift: 4, bits: 4 }] },
};

export const Q3_K: BlockType = {
  columns: 256,
  bytes: 110,
  groupSize: 16,
  level: { fields: (column) => [layered(32, 32, 2, column), layered(0, 32, 1, column)], offset: 4 },
  scaleByte: 108,
  groupScale: { fields: (group) => [layered(96, 8, 4, group), layered(104, 4, 2, group)], offset: 32 },
};

/** Four numbers lie whole from `firstByte`. The other four each take a nibble further on, and the bits left over. */
function sixBits(firstByte: number, nibbleShift: number, group: number): BitField[] {
  if (group < 4) return [{ byte: firstByte + group, shift: 0, bits: 6 }];
  return [
    { byte: 8 + group, shift: nibbleShift, bits: 4 },
    { byte: firstByte + group - 4, shift: 6, bits: 2 },
  ];
}

const sixBitGroups: Omit<BlockType, 'bytes' | 'level'> = {
  columns: 256,
  groupSize: 32,
  scaleByte: 0,
  groupScale: { fields: (group) => sixBits(4, 0, group) },
  minimum: { byte: 2, sign: -1 },
  groupMinimum: { fields: (group) => sixBits(8, 4, group) },
};

export const Q4_K: BlockType = {
  ...sixBitGroups,
  bytes: 144,
  level: { fields: (column) => [layered(16, 32, 4, column)] },
};

export const Q5_K: BlockType = {
  ...sixBitGroups,
  bytes: 176,
  level: { fields: (column) => [layered(48, 32, 4, column), layered(16, 32, 1, column)] },
};

export const Q6_K: BlockType = {
  columns: 256,
  bytes: 210,
  groupSize: 16,
  level: { fields: (column) => [layered(0, 64, 4, column), layered(128, 32, 2, column)], offset: 32 },
  scaleByte: 208,
  groupScale: { fields: (group) => [layered(192, 16, 8, group)], signed: true },
};
