import { Cursor, EndOfBytes, GgufError } from './cursor.ts';

/** The part of a `Blob` that is used, so a `File` will do. */
export interface GgufFile {
  readonly size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

/** A key's value, decoded when it is asked for. Undefined for a key that is absent. */
export type Metadata = (key: string) => unknown;

interface ByteSource {
  readonly size: number;
  read(startByte: number, endByte: number): Promise<Uint8Array>;
}

const MAGIC = 'GGUF';
const FIRST_READ_BYTES = 2 ** 21;
/** The largest vocabularies take under 20 MB. A damaged length must not have the weights read. */
const MAX_HEADER_BYTES = 2 ** 27;
const MAX_ENTRIES = 2 ** 16;
/** What is often saved in a model's place, by its first bytes. */
const MISTAKES = new Map([
  ['vers', 'a Git LFS pointer, which `git lfs pull` replaces with the file'],
  ['<!do', 'a web page'],
  ['<htm', 'a web page'],
  ['tjgg', 'in the GGML format that came before'],
]);

/** Leaves the cursor at the list of tensors. */
export function indexMetadata(cursor: Cursor): { metadata: Metadata; tensorCount: number } {
  const start = cursor.text(MAGIC.length);
  if (start !== MAGIC) {
    const mistake = MISTAKES.get(start.toLowerCase());
    throw new GgufError(
      `This is not a GGUF file: it ${mistake ? `is ${mistake}` : 'does not start with "GGUF"'}.`,
    );
  }
  const version = cursor.uint32();
  if (version !== 2 && version !== 3) {
    throw new GgufError(
      `This GGUF file has version ${version}. Versions 2 and 3, little-endian, can be read.`,
    );
  }
  const tensorCount = cursor.count('tensors', MAX_ENTRIES);

  const offsets = new Map<string, number>();
  for (let keysLeft = cursor.count('keys', MAX_ENTRIES); keysLeft > 0; keysLeft--) {
    const key = cursor.name();
    if (offsets.has(key)) throw new GgufError(`This GGUF file is damaged: it has the key "${key}" twice.`);
    offsets.set(key, cursor.offset);
    cursor.skipValue();
  }
  const metadata: Metadata = (key) => {
    const offset = offsets.get(key);
    if (offset === undefined) return undefined;
    cursor.offset = offset;
    return cursor.value();
  };
  return { metadata, tensorCount };
}

/** A header does not say where it ends, so ever more is read, each byte once, until `parse` has all of it. */
export async function readHeader<Header>(
  file: ByteSource,
  parse: (cursor: Cursor) => Header,
): Promise<Header> {
  const limit = Math.min(file.size, MAX_HEADER_BYTES);
  let bytes = new Uint8Array(0);
  for (let neededBytes = 1; neededBytes <= limit;) {
    const held = bytes;
    bytes = new Uint8Array(Math.min(limit, Math.max(FIRST_READ_BYTES, 2 * held.length, neededBytes)));
    const added = await file.read(held.length, bytes.length);
    if (held.length + added.length < bytes.length) bytes = bytes.subarray(0, held.length + added.length);
    if (added.length === 0) break;
    bytes.set(held);
    bytes.set(added, held.length);

    const cursor = new Cursor(bytes);
    try {
      return parse(cursor);
    } catch (error) {
      if (!(error instanceof EndOfBytes)) throw error;
      neededBytes = cursor.offset;
    }
  }
  throw new GgufError('This GGUF file is cut short or damaged: its header does not end.');
}

function sourceOf(file: GgufFile | Uint8Array | ArrayBuffer): ByteSource {
  if (file instanceof ArrayBuffer) return sourceOf(new Uint8Array(file));
  if (ArrayBuffer.isView(file)) return { size: file.length, read: async (...span) => file.subarray(...span) };
  if (typeof file?.size !== 'number') throw new TypeError("Expected a GGUF file's Blob, or its bytes.");
  return {
    size: file.size,
    read: async (...span) => new Uint8Array(await file.slice(...span).arrayBuffer()),
  };
}

export async function readGgufMetadata(file: GgufFile | Uint8Array | ArrayBuffer): Promise<Metadata> {
  return (await readHeader(sourceOf(file), indexMetadata)).metadata;
}
