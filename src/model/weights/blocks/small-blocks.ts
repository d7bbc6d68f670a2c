import { layered, type BlockType } from './block-type.ts';

const small = { columns: 32, groupSize: 32, scaleByte: 0 } as const;
const minimum = { byte: 2, sign: 1 } as const;

export const Q4_0: BlockType = {
  ...small,
  bytes: 18,
  level: { fields: (column) => [layered(2, 16, 4, column)], offset: 8 },
};

export const Q4_1: BlockType = {
  ...small,
  bytes: 20,
  level: { fields: (column) => [layered(4, 16, 4, column)] },
  minimum,
};

export const Q5_0: BlockType = {
  ...small,
  bytes: 22,
  level: { fields: (column) => [layered(6, 16, 4, column), layered(2, 1, 1, column)], offset: 16 },
};

export const Q5_1: BlockType = {
  ...small,
  bytes: 24,
  level: { fields: (column) => [layered(8, 16, 4, column), layered(4, 1, 1, column)] },
  minimum,
};

export const Q8_0: BlockType = {
  ...small,
  bytes: 34,
  level: { fields: (column) => [layered(2, 32, 8, column)], signed: true },
};
