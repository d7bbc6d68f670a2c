/** Part of the store's folder name. Raise it when the layout changes, so that old files are never misread. */
export const STORE_FORMAT = 'v1';

/** A file read in pieces, so that a checkpoint is never in memory whole. */
export interface StoredFile {
  readonly size: number;
  /** The bytes may be put in `spare`, which must have room for them. Give one when reading a whole model. */
  read(startByte: number, endByte: number, spare?: ArrayBuffer): Promise<Uint8Array<ArrayBuffer>>;
}

/** Folder names, then the file's name. */
export type StoreKey = readonly string[];

export type Chunks = AsyncIterable<Uint8Array<ArrayBuffer>> | Iterable<Uint8Array<ArrayBuffer>>;

export interface Appender {
  append(chunk: Uint8Array<ArrayBuffer>): Promise<void>;
  /** Resolves once all that was appended is stored. */
  close(): Promise<void>;
}

export interface FileStore {
  open(key: StoreKey): Promise<StoredFile | undefined>;
  /** All or nothing: when `chunks` throws, or the process dies, `open` finds no part of them. */
  write(key: StoreKey, chunks: Chunks): Promise<void>;
  remove(key: StoreKey): Promise<void>;
  /** Every file in `folder` and below it. */
  list(folder: StoreKey): Promise<StoreKey[]>;
  /** Infinity where it is unknown. */
  freeBytes(): Promise<number>;
  /** Puts `freeBytes` to the test, in a store that may overstate it. */
  grants?(bytes: number): Promise<boolean>;
  /** Resolves to what frees the lock, or to undefined if it cannot be had now. It ends with its holder's process or tab. */
  lock(name: string): Promise<(() => void) | undefined>;
  /** Removes what writes left behind when their process or tab was killed. */
  sweep?(): Promise<void>;
  /** In a store whose files can grow, and be moved, with no copy. */
  readonly inPlace?: {
    openEnd(key: StoreKey): Promise<Appender>;
    move(from: StoreKey, to: StoreKey): Promise<void>;
  };
}

export function blobFile(blob: Blob): StoredFile {
  return {
    size: blob.size,
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  };
}

/** A blob to each chunk, so that the browser may move them out of memory as they come. */
export async function blobOf(chunks: Chunks): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const chunk of chunks) parts.push(new Blob([chunk]));
  return new Blob(parts);
}

const READ_BYTES = 4 * 2 ** 20;

export async function* chunksOf(file: StoredFile): AsyncIterable<Uint8Array<ArrayBuffer>> {
  for (let start = 0; start < file.size; start += READ_BYTES) {
    yield await file.read(start, Math.min(start + READ_BYTES, file.size));
  }
}

export async function readText(file: StoredFile): Promise<string> {
  return new TextDecoder().decode(await file.read(0, file.size));
}

export function writeText(store: FileStore, key: StoreKey, text: string): Promise<void> {
  return store.write(key, [new TextEncoder().encode(text)]);
}
