import type { BitField, BlockType, PackedNumber } from '../../weights/blocks/block-type.ts';
import { isHalfWord, TILE_ROWS } from '../tile-layout.ts';
import type { FunctionWriter } from '../wasm/function-writer.ts';
import {
  access,
  bytes,
  f32x4,
  i16x8,
  i32x4,
  i8x16,
  load,
  shifted,
  v128,
  words,
  type Code,
} from '../wasm/instructions.ts';
import { fromFloat16, fromTinyFloat16 } from '../wasm/vector-math.ts';

const EACH_BYTE = 0x01010101;
const EACH_HALF = 0x00010001;

/**
 * Writes the code that unpacks one repacked block of a tile. Every vector that it gives has a lane for each row, and
 * is computed where it is first asked for.
 */
export class BlockReader {
  readonly #code: FunctionWriter;
  readonly #type: BlockType;
  readonly #block: Code;
  readonly #known = new Map<string, Code>();

  constructor(code: FunctionWriter, type: BlockType, block: Code) {
    this.#code = code;
    this.#type = type;
    this.#block = block;
  }

  scale(column: number): Code {
    return this.#ofGroup(this.#type.scaleByte, this.#type.groupScale, column);
  }

  minimum(column: number): Code | undefined {
    const { minimum, groupMinimum } = this.#type;
    return minimum && this.#ofGroup(minimum.byte, groupMinimum, column);
  }

  /** The levels of the four columns of `column`'s quad, a byte each, with no offset taken. */
  levels(column: number): Code {
    const { level } = this.#type;
    const first = column - (column % 4);
    return this.#once(`levels ${first}`, () => {
      const packed = this.#gather(level.fields(first), EACH_BYTE);
      return level.table ? i8x16.swizzle(bytes(level.table), packed) : packed;
    });
  }

  /** Two of them, in 16 bits each: the quad's columns 0 and 2, or for its second half, columns 1 and 3. */
  wideLevels(column: number): Code {
    const { level } = this.#type;
    const isOdd = column % 4 === 2;
    const fields = level.fields(isOdd ? column - 1 : column);
    return this.#once(`wide levels ${column}`, () => {
      if (!level.signed && !level.table && fields.length === 1) return this.#gather(fields, EACH_HALF);
      return i16x8.shr_s(isOdd ? this.levels(column) : i16x8.shl(this.levels(column), 8), 8);
    });
  }

  /** A float16 of the block, times the group's packed number if the type has one. */
  #ofGroup(byte: number, packed: PackedNumber | undefined, column: number): Code {
    const factor = this.#once(`float ${byte}`, () => {
      const word = this.#word(byte);
      const lanes = byte % 4 === 0 ? i32x4.shl(word, 16) : v128.and(word, words(0xffff0000));
      // A scale that multiplies its groups' scales is often subnormal, and is read seldom.
      return packed ? fromTinyFloat16(this.#code, this.#code.vector(lanes)) : fromFloat16(lanes);
    });
    if (!packed) return factor;

    const group = Math.floor(column / this.#type.groupSize);
    const [first, place] = [group - (group % 4), 8 * (group % 4)];
    const quad = this.#once(`quad ${byte} ${first}`, () => this.#gather(packed.fields(first), EACH_BYTE));
    return this.#once(`number ${byte} ${group}`, () => {
      const onTop = shifted(quad, 24 - place);
      const whole = packed.signed ? i32x4.shr_s(onTop, 24) : i32x4.shr_u(onTop, 24);
      return f32x4.mul(
        factor,
        f32x4.convert_i32x4_s(packed.offset ? i32x4.sub(whole, words(packed.offset)) : whole),
      );
    });
  }

  /** Brings a number's fields together at the bottom of each lane, and of each other place that `places` marks. */
  #gather(fields: BitField[], places: number): Code {
    let lowBits = 0;
    const parts = fields.map(({ byte, shift, bits }) => {
      const moved = shifted(this.#word(byte), lowBits - 8 * (byte % 4) - shift);
      const mask = (((1 << bits) - 1) << lowBits) * places;
      lowBits += bits;
      return (mask | 0) === -1 ? moved : v128.and(moved, words(mask));
    });
    return parts.reduce((whole, part) => v128.or(whole, part));
  }

  /** The word that holds a byte. */
  #word(byte: number): Code {
    const first = byte - (byte % 4);
    return this.#once(`word ${first}`, () =>
      isHalfWord(this.#type.bytes, first)
        ? access('v128.load16x4_u', this.#block, TILE_ROWS * first)
        : load(this.#block, TILE_ROWS * first),
    );
  }

  #once(name: string, compute: () => Code): Code {
    const value = this.#known.get(name) ?? this.#code.vector(compute());
    this.#known.set(name, value);
    return value;
  }
}
