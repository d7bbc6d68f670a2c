import { layered, type BlockType } from './block-type.ts';

/** Sixteen levels, closer together near zero. */
const table = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];

export const IQ4_NL: BlockType = {
  columns: 32,
  bytes: 18,
  groupSize: 32,
  level: { fields: (column) => [layered(2, 16, 4, column)], table },
  scaleByte: 0,
};

export const IQ4_XS: BlockType = {
  columns: 256,
  bytes: 136,
  groupSize: 32,
  level: { fields: (column) => [layered(8, 16, 4, column)], table },
  scaleByte: 0,
  groupScale: { fields: (group) => [layered(4, 1, 4, group), layered(2, 1, 2, group)], offset: 32 },
};
