import { verbatimDecoder } from '../utf8.ts';

/** The part of a `Blob` that is used, so a `File` will do. */
export interface GgufFile {
  readonly size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

/** A key's value, decoded when it is asked for. Undefined for a key that is absent or holds another kind. */
export type Metadata = (key: string) => unknown;

const MAGIC = 'GGUF';
const STRING = 8;
const ARRAY = 9;
/** By type id. Strings and arrays have no fixed width. */
const WIDTHS = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];
const INTEGER_TYPES = [0, 1, 2, 3, 4, 5, 10, 11];

const FIRST_READ_BYTES = 2 ** 20;
/** The largest vocabularies take under 20 MB. A damaged length must not have the weights read. */
const MAX_METADATA_BYTES = 2 ** 28;

/** A token may begin with U+FEFF. */
const decoder = verbatimDecoder();

class EndOfBytes extends Error {}

/** Little-endian. A string is a 64-bit length and UTF-8; an array is a type, a 64-bit count and its items. */
class Cursor {
  offset: number;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array, offset: number) {
    this.#bytes = bytes;
    this.offset = offset;
  }

  integer(width: number): number {
    const start = this.#advance(width);
    let value = 0;
    for (let at = this.offset - 1; at >= start; at--) value = 256 * value + this.#bytes[at];
    return value;
  }

  text(length = this.integer(8)): string {
    return decoder.decode(this.#bytes.subarray(this.#advance(length), this.offset));
  }

  /** Reads what a vocabulary is made of: strings, integers (as unsigned) and arrays of them. */
  value(type: number): unknown {
    if (type === STRING) return this.text();
    if (type !== ARRAY) return INTEGER_TYPES.includes(type) ? this.integer(WIDTHS[type]) : undefined;
    const itemType = this.integer(4);
    return Array.from({ length: this.integer(8) }, () => this.value(itemType));
  }

  skip(type: number, count = 1): void {
    if (WIDTHS[type]) this.#advance(count * WIDTHS[type]);
    else if (type === STRING) for (let i = 0; i < count; i++) this.#advance(this.integer(8));
    else
      throw new TypeError(
        `This GGUF file is damaged: it has a value of type ${type} near byte ${this.offset}.`,
      );
  }

  /** Returns where it was. */
  #advance(bytes: number): number {
    const start = this.offset;
    this.offset += bytes;
    if (this.offset > this.#bytes.length) throw new EndOfBytes();
    return start;
  }
}

function indexMetadata(bytes: Uint8Array): Metadata {
  const cursor = new Cursor(bytes, 0);
  if (bytes.length < MAGIC.length || cursor.text(MAGIC.length) !== MAGIC) {
    throw new TypeError('This is not a GGUF file: it does not start with "GGUF".');
  }
  const version = cursor.integer(4);
  if (version !== 2 && version !== 3) {
    throw new TypeError(
      `This GGUF file has version ${version}. Versions 2 and 3, little-endian, can be read.`,
    );
  }
  cursor.integer(8); // The number of tensors.

  const offsets = new Map<string, number>();
  for (let keysLeft = cursor.integer(8); keysLeft > 0; keysLeft--) {
    offsets.set(cursor.text(), cursor.offset);
    const type = cursor.integer(4);
    if (type === ARRAY) cursor.skip(cursor.integer(4), cursor.integer(8));
    else cursor.skip(type);
  }
  return (key) => {
    const offset = offsets.get(key);
    if (offset === undefined) return undefined;
    const reader = new Cursor(bytes, offset);
    return reader.value(reader.integer(4));
  };
}

async function readStart(file: GgufFile | Uint8Array | ArrayBuffer, length: number): Promise<Uint8Array> {
  if (ArrayBuffer.isView(file)) return file.subarray(0, length);
  if (file instanceof ArrayBuffer) return new Uint8Array(file).subarray(0, length);
  if (typeof file?.size !== 'number') throw new TypeError("Expected a GGUF file's Blob, or its bytes.");
  return new Uint8Array(await file.slice(0, Math.min(length, file.size)).arrayBuffer());
}

/** The header does not say where the metadata ends, so ever more is read until all of it is there. */
export async function readGgufMetadata(file: GgufFile | Uint8Array | ArrayBuffer): Promise<Metadata> {
  for (let length = FIRST_READ_BYTES; length <= MAX_METADATA_BYTES; length *= 2) {
    const bytes = await readStart(file, length);
    try {
      return indexMetadata(bytes);
    } catch (error) {
      if (!(error instanceof EndOfBytes)) throw error;
    }
    if (bytes.length < length) break;
  }
  throw new TypeError('This GGUF file is cut short or damaged: its metadata does not end.');
}
