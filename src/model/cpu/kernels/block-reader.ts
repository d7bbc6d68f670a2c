import type { BitField, BlockType, PackedNumber } from '../../weights/blocks/block-type.ts';
import { locate, TILE_ROWS, type Cell } from '../tile-layout.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import {
  access,
  bytes,
  f32x4,
  i16x8,
  i32x4,
  i8x16,
  load,
  v128,
  words,
  type Code,
} from '../wasm/instructions.ts';
import { fromFloat16, fromTinyFloat16 } from '../wasm/vector-math.ts';

const EACH_BYTE = 0x01010101;
const EACH_HALF = 0x00010001;

/** Writes the code that unpacks one block of a tile. Every vector that it gives has a lane for each row. */
export class BlockReader {
  readonly #code: FunctionWriter;
  readonly #type: BlockType;
  readonly #cells: Cell[];
  readonly #block: Code;

  constructor(code: FunctionWriter, type: BlockType, cells: Cell[], block: Code) {
    this.#code = code;
    this.#type = type;
    this.#cells = cells;
    this.#block = block;
  }

  float16(byte: number): Code {
    const code = this.#code;
    const lanes = code.vector(i32x4.shl(this.#load({ byte, bytes: 2 }), 16));
    // A scale that multiplies its groups' scales is often subnormal, and is read seldom.
    return code.vector(this.#type.groupScale ? fromTinyFloat16(code, lanes) : fromFloat16(lanes));
  }

  /** `factor` times a group's packed number, if the type has one. */
  scaledBy(factor: Code, packed: PackedNumber | undefined, group: number): Code {
    if (!packed) return factor;
    const fields = packed.fields(group);
    const { cell, bit } = locate(this.#cells, fields[0]);
    let whole = packed.signed
      ? i32x4.shr_s(i32x4.shl(this.#load(cell), 24 - bit), 24)
      : this.#gather(fields, 1);
    if (packed.offset) whole = i32x4.sub(whole, words(packed.offset));
    return this.#code.vector(f32x4.mul(factor, f32x4.convert_i32x4_s(whole)));
  }

  /** The levels of four columns, a byte each, with no offset taken. */
  levels(firstColumn: number): Code {
    const { level } = this.#type;
    const packed = this.#gather(level.fields(firstColumn), EACH_BYTE);
    return this.#code.vector(level.table ? i8x16.swizzle(bytes(level.table), packed) : packed);
  }

  /** The same in 16 bits each: columns 0 and 2, then columns 1 and 3. */
  wideLevels(firstColumn: number): Code[] {
    const { level } = this.#type;
    const code = this.#code;
    if (!level.signed && !level.table && level.fields(0).length === 1) {
      return [0, 1].map((odd) => code.vector(this.#gather(level.fields(firstColumn + odd), EACH_HALF)));
    }
    const levels = this.levels(firstColumn);
    return [i16x8.shl(levels, 8), levels].map((topBytes) => code.vector(i16x8.shr_s(topBytes, 8)));
  }

  /** Brings a number's fields together at the bottom of each lane, and of each other place that `places` marks. */
  #gather(fields: BitField[], places: number): Code {
    let lowBits = 0;
    const parts = fields.map((field) => {
      const { cell, bit } = locate(this.#cells, field);
      const lanes = this.#load(cell);
      const distance = bit - lowBits;
      const moved = distance > 0 ? i32x4.shr_u(lanes, distance) : i32x4.shl(lanes, -distance);
      const mask = (((1 << field.bits) - 1) << lowBits) * places;
      lowBits += field.bits;
      return (mask | 0) === -1 ? lanes : v128.and(distance === 0 ? lanes : moved, words(mask));
    });
    return parts.reduce((whole, part) => v128.or(whole, part));
  }

  #load({ byte, bytes }: Cell): Code {
    const offset = TILE_ROWS * byte;
    const lanes = bytes === 2 ? access('v128.load16x4_u', this.#block, offset) : load(this.#block, offset);
    return this.#code.vector(lanes);
  }
}
