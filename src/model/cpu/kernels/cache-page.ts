import { at, i32, loadInteger, type Code, type Operand } from '../wasm/instructions.ts';
import { HEADER } from './kernel.ts';

/** The cache grows by pages. A page holds this many positions of every head of every layer in its memory. */
export const PAGE_POSITIONS = 32;
/** Keys and values are 16-bit integers, which WebAssembly multiplies pair by pair. It cannot widen a float16. */
export const LARGEST_LEVEL = 32767;
/** A line is 16 pairs of levels: one pair of columns of 16 keys, or 16 columns of one pair of values. */
export const LINE = { pairs: 16, bytes: 64 };

/**
 * One head's part of a page, by byte, in the order in which attention reads it. Keys are two runs of 16 positions,
 * each a line for every pair of columns. Values are runs of 16 columns, each a line for every pair of positions.
 */
export function headLayout(
  headSize: number,
): Record<'keyScales' | 'valueScales' | 'values' | 'bytes', number> {
  const [levels, scales] = [2 * headSize * PAGE_POSITIONS, 4 * PAGE_POSITIONS];
  return {
    keyScales: levels,
    valueScales: levels + scales,
    values: levels + 2 * scales,
    bytes: 2 * (levels + scales),
  };
}

/** A query head, by byte: its levels, its scale, and room for the weights of a page while it attends. */
export function queryLayout(headSize: number): Record<'scale' | 'weights' | 'bytes', number> {
  return { scale: 2 * headSize, weights: 2 * headSize + 64, bytes: 2 * headSize + 128 };
}

/** Where the page that holds `position` has the byte `offset`. */
export const inPage = (position: Operand, offset: Operand): Code =>
  at(
    i32.add(loadInteger(HEADER.cacheStart), offset),
    i32.div_u(position, PAGE_POSITIONS),
    loadInteger(HEADER.pageBytes),
  );
