import type { BitField, BlockType } from '../weights/blocks/block-type.ts';
import { BLOCK_TYPES, FLOAT_BYTES, isFloatType, rowBytes, type TensorType } from '../weights/tensor-types.ts';
import type { Tensor } from '../weights/tensor.ts';

/** A matrix lies in tiles of this many rows. A vector has one lane for each, so no sum crosses lanes. */
export const TILE_ROWS = 4;
/** Float rows are cut into blocks too, and padded with zeros to fill the last. */
export const FLOAT_BLOCK_COLUMNS = 8;

/** A piece of a block. A tile holds the four rows' copies of it side by side, from `TILE_ROWS × byte` on. */
export interface Cell {
  byte: number;
  bytes: 2 | 4;
  /** It has one bit for each column. Bit `4q + b` moves to bit `q` of byte `b`, beside the column's other bits. */
  isSpread?: boolean;
}

/** A tile is the file's own blocks, interleaved cell by cell. So it takes no more memory than the file. */
export interface TileLayout {
  columns: number;
  /** Of one row's block. */
  bytes: number;
  cells: Cell[];
}

export function tileLayoutOf(type: TensorType): TileLayout {
  if (!isFloatType(type)) return { ...BLOCK_TYPES[type], cells: cellsOf(BLOCK_TYPES[type]) };
  const bytes = FLOAT_BLOCK_COLUMNS * FLOAT_BYTES[type];
  const cells = Array.from({ length: bytes / 4 }, (_, word): Cell => ({ byte: 4 * word, bytes: 4 }));
  return { columns: FLOAT_BLOCK_COLUMNS, bytes, cells };
}

export function tiledRowBytes({ type, columns }: Tensor): number {
  return rowBytes(type, Math.ceil(columns / FLOAT_BLOCK_COLUMNS) * FLOAT_BLOCK_COLUMNS);
}

export function float16BytesOf({ scaleByte, minimum }: BlockType): number[] {
  return minimum ? [scaleByte, minimum.byte] : [scaleByte];
}

function cellsOf(type: BlockType): Cell[] {
  const halves = float16BytesOf(type);
  const neighbours = type.level.fields(1);
  const spread = type.level.fields(0).find(({ byte }, plane) => byte === neighbours[plane].byte);
  const cells: Cell[] = [];
  for (let byte = 0; byte < type.bytes; byte += cells[cells.length - 1].bytes) {
    const runEnd = Math.min(type.bytes, ...halves.filter((half) => half >= byte));
    const isHalf = runEnd === byte || (runEnd - byte) % 4 === 2;
    cells.push({ byte, bytes: isHalf ? 2 : 4, isSpread: byte === spread?.byte });
  }
  return cells;
}

export const spreadBit = (bit: number): number => 8 * (bit % 4) + Math.floor(bit / 4);

/** The cell that holds a field, and the field's lowest bit within it. */
export function locate(cells: Cell[], { byte, shift }: BitField): { cell: Cell; bit: number } {
  const cell = cells.findLast((candidate) => candidate.byte <= byte) ?? cells[0];
  const bit = 8 * (byte - cell.byte) + shift;
  return { cell, bit: cell.isSpread ? spreadBit(bit) : bit };
}

/** One row of a tile, as its file has it. */
export function untile(tile: DataView, row: number, { bytes, cells }: TileLayout): Uint8Array {
  const blocks = new DataView(new ArrayBuffer(tile.byteLength / TILE_ROWS));
  for (let block = 0; block < blocks.byteLength; block += bytes) {
    for (const cell of cells) {
      const to = block + cell.byte;
      const from = TILE_ROWS * to + row * cell.bytes;
      if (cell.bytes === 2) blocks.setUint16(to, tile.getUint16(from));
      else if (cell.isSpread) blocks.setUint32(to, unspread(tile.getUint32(from, true)), true);
      else blocks.setUint32(to, tile.getUint32(from));
    }
  }
  return new Uint8Array(blocks.buffer);
}

function unspread(word: number): number {
  let bits = 0;
  for (let bit = 0; bit < 32; bit++) bits |= ((word >>> spreadBit(bit)) & 1) << bit;
  return bits;
}
