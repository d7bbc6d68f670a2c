/** `bits` bits of one byte of a block, from bit `shift` up. */
export interface BitField {
  byte: number;
  shift: number;
  bits: number;
}

/** A small whole number that is scattered over a block. */
export interface PackedNumber {
  /** The fields that hold the number at `index`, lowest bits first. */
  fields(index: number): BitField[];
  /** Subtracted from it. */
  offset?: number;
  /** It is one byte, in two's complement. */
  signed?: boolean;
  /** It is an index into these signed bytes. */
  table?: readonly number[];
}

/**
 * How a quantised type packs a run of one row's weights. The plain reader and every device's kernels are
 * made from this. The weight in column `c` of a block, which is in group `g = floor(c / groupSize)`, is
 *
 *     scale × groupScale(g) × level(c)  +  minimum.sign × minimum × groupMinimum(g)
 *
 * A group number that is left out counts as 1.
 */
export interface BlockType {
  columns: 32 | 256;
  bytes: number;
  groupSize: 16 | 32;
  level: PackedNumber;
  /** Where the block's float16 scale lies. */
  scaleByte: number;
  groupScale?: PackedNumber;
  /** A second float16. */
  minimum?: { byte: number; sign: 1 | -1 };
  groupMinimum?: PackedNumber;
}

/**
 * The usual packing: `span` bytes take `span` numbers in their lowest bits, the next `span` numbers in the bits
 * above, and so on until they are full. Then the next `span` bytes begin.
 */
export function layered(firstByte: number, span: number, bits: number, index: number): BitField {
  const layers = 8 / bits;
  const layer = Math.floor(index / span);
  return {
    byte: firstByte + Math.floor(layer / layers) * span + (index % span),
    shift: (layer % layers) * bits,
    bits,
  };
}
