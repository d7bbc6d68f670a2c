import type { BitField, BlockType, PackedNumber } from '../../weights/blocks/block-type.ts';
import { BLOCK_TYPES, FLOAT_BYTES, isFloatType, type TensorType } from '../../weights/tensor-types.ts';

/*
 * On the GPU, a row is cut into chunks of 32 columns, and its bits are sorted into planes of aligned words: a
 * plane for each field of the levels, one for the groups' numbers and one for the blocks' scales. Neighbouring
 * threads take neighbouring chunks, so a plane of levels holds word 0 of every chunk, then word 1, and so on.
 *
 * The same word of four rows, a tile, is one vec4u. Four tiles, a band, lie side by side:
 *
 *     band 0: word 0 of tiles 0 1 2 3, word 1 of tiles 0 1 2 3, ...   band 1: ...
 */
export const CHUNK_COLUMNS = 32;
export const BAND_TILES = 4;
export const BAND_ROWS = 4 * BAND_TILES;

/** `bits` for each of its items, from word `start` of the row on. */
export interface Plane {
  start: number;
  bits: number;
}

export interface RowLayout {
  type: TensorType;
  columns: number;
  chunks: number;
  words: number;
  /** Lowest bits first. Up to 8 bits, four neighbouring columns lie at the same place in the bytes of a word. */
  levels: Plane[];
  /** For each chunk: its groups' scales, then their minimums, all equally wide. */
  groups: Plane;
  /** For each block: its float16 scale, then its minimum. */
  blocks: Plane;
}

export function rowLayout(type: TensorType, columns: number): RowLayout {
  const chunks = Math.ceil(columns / CHUNK_COLUMNS);
  let words = 0;
  function plane(bits: number, items: number): Plane {
    const start = words;
    words += Math.ceil((bits * items) / 32);
    return { start, bits };
  }
  const block = isFloatType(type) ? undefined : BLOCK_TYPES[type];
  const widths = isFloatType(type)
    ? [8 * FLOAT_BYTES[type]]
    : BLOCK_TYPES[type].level.fields(0).map(({ bits }) => bits);
  const levels = widths.map((bits) => plane(bits, chunks * CHUNK_COLUMNS));
  const groups = plane(16, block?.groupScale ? chunks : 0);
  const blocks = plane(block?.minimum ? 32 : 16, block ? columns / block.columns : 0);
  return { type, columns, chunks, words, levels, groups, blocks };
}

/** The numbers that a block has for each group, how many groups a chunk has, and the bits given to each number. */
export function groupNumbers(block: BlockType): { numbers: PackedNumber[]; count: number; bits: number } {
  const numbers = [block.groupScale, block.groupMinimum].filter((number) => number !== undefined);
  const count = CHUNK_COLUMNS / block.groupSize;
  return { numbers, count, bits: 16 / (count * numbers.length) };
}

/** For each word of the layout: masks, by the bit of the file's row at which the 32 bits to be masked begin. */
export function wordSources(layout: RowLayout): Map<number, number>[] {
  const { type, columns, chunks, levels } = layout;
  const sources = Array.from({ length: layout.words }, () => new Map<number, number>());
  function move(firstByte: number, { byte, shift, bits }: BitField, toBit: number): void {
    const masks = sources[toBit >> 5];
    const from = 8 * (firstByte + byte) + shift - (toBit & 31);
    masks.set(from, (masks.get(from) ?? 0) | ((2 ** bits - 1) << (toBit & 31)));
  }
  function levelBit({ start, bits }: Plane, column: number): number {
    const inChunk = column % CHUNK_COLUMNS;
    const layer = (inChunk >> 2) * bits;
    const bit = bits > 8 ? inChunk * bits : 32 * (layer >> 3) + 8 * (inChunk & 3) + (layer & 7);
    return 32 * (start + (bit >> 5) * chunks + Math.floor(column / CHUNK_COLUMNS)) + (bit & 31);
  }

  if (isFloatType(type)) {
    const field = { byte: 0, shift: 0, bits: levels[0].bits };
    for (let column = 0; column < columns; column++)
      move(column * FLOAT_BYTES[type], field, levelBit(levels[0], column));
    return sources;
  }

  const block = BLOCK_TYPES[type];
  const { numbers, count, bits } = groupNumbers(block);
  for (let column = 0; column < columns; column++) {
    const [index, inBlock] = [Math.floor(column / block.columns), column % block.columns];
    const firstByte = index * block.bytes;
    block.level.fields(inBlock).forEach((field, at) => move(firstByte, field, levelBit(levels[at], column)));
    if (column % block.groupSize) continue;

    const group = inBlock / block.groupSize;
    const chunkBit = 32 * layout.groups.start + 16 * Math.floor(column / CHUNK_COLUMNS);
    numbers.forEach((number, at) => {
      let toBit = chunkBit + (at * count + (group % count)) * bits;
      for (const field of number.fields(group)) {
        move(firstByte, field, toBit);
        toBit += field.bits;
      }
    });
    if (inBlock > 0) continue;

    const blockBit = 32 * layout.blocks.start + index * layout.blocks.bits;
    move(firstByte, { byte: block.scaleByte, shift: 0, bits: 16 }, blockBit);
    if (block.minimum) move(firstByte, { byte: block.minimum.byte, shift: 0, bits: 16 }, blockBit + 16);
  }
  return sources;
}
