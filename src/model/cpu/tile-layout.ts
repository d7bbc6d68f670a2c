import { BLOCK_TYPES, FLOAT_BYTES, isFloatType, type TensorType } from '../weights/tensor-types.ts';
import type { Tensor } from '../weights/tensor.ts';
import { bitPlacesOf, repacked } from './repack.ts';

/** A matrix lies in tiles of this many rows. A vector has one lane for each, so no sum crosses lanes. */
export const TILE_ROWS = 4;
/** Their outputs fill a cache line, so that no two threads write one. A matrix is padded to whole lines. */
export const TILES_IN_LINE = 4;
/** Float rows are cut into blocks too, and padded with zeros to fill the last. */
export const FLOAT_BLOCK_COLUMNS = 8;

/** The bits of `mask` in the word at byte `from` of a file's block go, `distance` higher, to the word at `to`. */
export interface BitMove {
  from: number;
  to: number;
  mask: number;
  distance: number;
}

/**
 * A tile holds its rows' repacked blocks, interleaved word by word: the four words at byte `b` lie from `4b` on.
 * A block may end in half a word. So a tile takes the memory that its rows take in the file.
 */
export interface TileLayout {
  columns: number;
  /** Of one row's block. */
  bytes: number;
  fileBytes: number;
  moves: BitMove[];
}

const layouts = new Map<TensorType, TileLayout>();

export function tileLayoutOf(type: TensorType): TileLayout {
  const layout = layouts.get(type) ?? layOut(type);
  layouts.set(type, layout);
  return layout;
}

function layOut(type: TensorType): TileLayout {
  if (isFloatType(type)) {
    const bytes = FLOAT_BLOCK_COLUMNS * FLOAT_BYTES[type];
    const places = Array.from({ length: 8 * bytes }, (_, bit) => bit);
    return { columns: FLOAT_BLOCK_COLUMNS, bytes, fileBytes: bytes, moves: movesOf(places, places) };
  }
  const [stored, tiled] = [BLOCK_TYPES[type], repacked(BLOCK_TYPES[type])];
  const moves = movesOf(bitPlacesOf(stored), bitPlacesOf(tiled));
  return { columns: tiled.columns, bytes: tiled.bytes, fileBytes: stored.bytes, moves };
}

function movesOf(sources: number[], targets: number[]): BitMove[] {
  const moves = new Map<string, BitMove>();
  sources.forEach((source, index) => {
    const [from, to] = [source, targets[index]].map((place) => 4 * Math.floor(place / 32));
    const distance = (targets[index] % 32) - (source % 32);
    const key = `${from} ${to} ${distance}`;
    moves.set(key, { from, to, distance, mask: (moves.get(key)?.mask ?? 0) | (1 << (source % 32)) });
  });
  return [...moves.values()];
}

export const isHalfWord = (blockBytes: number, byte: number): boolean => blockBytes - byte === 2;

export const blocksInRow = ({ type, columns }: Tensor): number =>
  Math.ceil(columns / tileLayoutOf(type).columns);

export const tiledRowBytes = (tensor: Tensor): number =>
  blocksInRow(tensor) * tileLayoutOf(tensor.type).bytes;

export const tileCountOf = ({ rows }: Tensor): number =>
  Math.ceil(rows / (TILE_ROWS * TILES_IN_LINE)) * TILES_IN_LINE;

export const tiledBytes = (tensor: Tensor): number => tileCountOf(tensor) * TILE_ROWS * tiledRowBytes(tensor);

/** One row of a tile, as its file has it. */
export function untile(tile: DataView, row: number, { bytes, fileBytes, moves }: TileLayout): Uint8Array {
  const count = tile.byteLength / TILE_ROWS / bytes;
  // The last word may reach past the last block.
  const blocks = new DataView(new ArrayBuffer(count * fileBytes + 2));
  for (let block = 0; block < count; block++) {
    for (const { from, to, mask, distance } of moves) {
      const start = TILE_ROWS * (block * bytes + to);
      const word = isHalfWord(bytes, to)
        ? tile.getUint16(start + 2 * row, true)
        : tile.getUint32(start + 4 * row, true);
      const bits = (distance > 0 ? word >>> distance : word << -distance) & mask;
      const target = block * fileBytes + from;
      blocks.setUint32(target, blocks.getUint32(target, true) | bits, true);
    }
  }
  return new Uint8Array(blocks.buffer, 0, count * fileBytes);
}
