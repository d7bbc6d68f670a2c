import { verbatimDecoder } from '../utf8.ts';

const STRING = 8;
const ARRAY = 9;
const MAX_NAME_BYTES = 1024;
/** The longest list in a real file is of half a million merges. */
const MAX_LIST_LENGTH = 2 ** 22;

type Scalar = [width: number, read: (view: DataView, at: number) => number | boolean];

/** By type id. Strings and arrays have no fixed width. */
const SCALARS: Record<number, Scalar | undefined> = {
  0: [1, (view, at) => view.getUint8(at)],
  1: [1, (view, at) => view.getInt8(at)],
  2: [2, (view, at) => view.getUint16(at, true)],
  3: [2, (view, at) => view.getInt16(at, true)],
  4: [4, (view, at) => view.getUint32(at, true)],
  5: [4, (view, at) => view.getInt32(at, true)],
  6: [4, (view, at) => view.getFloat32(at, true)],
  7: [1, (view, at) => view.getUint8(at) !== 0],
  10: [8, (view, at) => Number(view.getBigUint64(at, true))],
  11: [8, (view, at) => Number(view.getBigInt64(at, true))],
  12: [8, (view, at) => view.getFloat64(at, true)],
};

/** A token may begin with U+FEFF. */
const decoder = verbatimDecoder();

/** The file is no GGUF, or is a damaged one. */
export class GgufError extends TypeError {}

/** The header goes on past the bytes at hand, to `Cursor.offset` at least. */
export class EndOfBytes extends Error {}

/** Little-endian. A string is a 64-bit length and UTF-8; an array is a type, a 64-bit count and its items. */
export class Cursor {
  offset = 0;
  readonly #bytes: Uint8Array;
  readonly #view: DataView;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  uint32(): number {
    return this.#view.getUint32(this.#advance(4), true);
  }

  uint64(): number {
    return this.uint32() + this.uint32() * 2 ** 32;
  }

  /** How many items follow. An absurd count fails before any more of the file is read. */
  count(items: string, most: number): number {
    const count = this.uint64();
    if (count <= most) return count;
    throw new GgufError(
      `This GGUF file is damaged: near byte ${this.offset} it announces ${count} ${items}, and the limit is ${most}.`,
    );
  }

  /** Of a key or a tensor. */
  name(): string {
    return this.text(this.count('bytes of a name', MAX_NAME_BYTES));
  }

  text(length = this.uint64()): string {
    return decoder.decode(this.#bytes.subarray(this.#advance(length), this.offset));
  }

  /** Reads a value that `skipValue` has passed. */
  value(type = this.uint32()): unknown {
    const scalar = SCALARS[type];
    if (scalar) return scalar[1](this.#view, this.#advance(scalar[0]));
    if (type === STRING) return this.text();
    const itemType = this.uint32();
    return Array.from({ length: this.uint64() }, () => this.value(itemType));
  }

  skipValue(): void {
    const outerType = this.uint32();
    const isArray = outerType === ARRAY;
    const type = isArray ? this.uint32() : outerType;
    const length = isArray ? this.count('items of a list', MAX_LIST_LENGTH) : 1;
    const scalar = SCALARS[type];
    if (scalar) {
      this.#advance(length * scalar[0]);
    } else if (type === STRING) {
      for (let left = length; left > 0; left--) this.#advance(this.uint64());
    } else {
      throw new GgufError(
        `This GGUF file is damaged: it has a value of type ${type} near byte ${this.offset}.`,
      );
    }
  }

  /** Returns where it was. */
  #advance(bytes: number): number {
    const start = this.offset;
    this.offset += bytes;
    if (this.offset > this.#bytes.length) throw new EndOfBytes();
    return start;
  }
}
