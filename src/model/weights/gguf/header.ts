import type { StoredFile } from '../../../hub/store/file-store.ts';
import { GgufError, type Cursor } from '../../../grammar/vocabulary/gguf/cursor.ts';
import { indexMetadata, readHeader, type Metadata } from '../../../grammar/vocabulary/gguf/metadata.ts';
import { BLOCK_TYPES, isFloatType, rowBytes, TENSOR_TYPES, type TensorType } from '../tensor-types.ts';
import { TYPE_IDS } from './type-ids.ts';

export interface ListedTensor {
  name: string;
  typeId: number;
  /** Undefined for a type that has no kernel here. */
  type: TensorType | undefined;
  /** The product of every dimension but the first. */
  rows: number;
  columns: number;
  /** From the start of the file. */
  startByte: number;
}

export interface GgufHeader {
  metadata: Metadata;
  tensors: ListedTensor[];
}

const DEFAULT_ALIGNMENT = 32;
const MAX_DIMENSIONS = 4;
/** Forks of llama.cpp number their types in the hundreds. */
const MAX_TYPE_ID = 1023;

function damaged(fault: string): GgufError {
  return new GgufError(`This GGUF file is damaged: ${fault}.`);
}

/**
 * One file's settings, and where its tensors lie. Throws a `GgufError` unless they fit the file, whose size is
 * infinite if a host did not state it.
 */
export async function readGgufHeader(file: StoredFile): Promise<GgufHeader> {
  const { metadata, tensors, endByte } = await readHeader(file, (cursor) => {
    const { metadata, tensorCount } = indexMetadata(cursor);
    return { metadata, tensors: listTensors(cursor, tensorCount), endByte: cursor.offset };
  });
  const alignment = metadata('general.alignment') ?? DEFAULT_ALIGNMENT;
  if (typeof alignment !== 'number' || alignment < 1 || !Number.isInteger(Math.log2(alignment))) {
    throw damaged('its general.alignment is not a power of two');
  }
  const align = (byte: number): number => Math.ceil(byte / alignment) * alignment;
  for (const tensor of tensors) tensor.startByte += align(endByte);
  checkPlaces(tensors, align, file.size);
  return { metadata, tensors };
}

function listTensors(cursor: Cursor, count: number): ListedTensor[] {
  const tensors = new Map<string, ListedTensor>();
  while (tensors.size < count) {
    const name = cursor.name();
    if (tensors.has(name)) throw damaged(`it has the tensor ${name} twice`);
    const dimensions = cursor.uint32();
    if (dimensions > MAX_DIMENSIONS) throw damaged(`a tensor has ${dimensions} dimensions`);
    const [columns = 1, ...outer] = Array.from({ length: dimensions }, () => cursor.uint64());
    const rows = outer.reduce((product, length) => product * length, 1);
    const typeId = cursor.uint32();
    if (typeId > MAX_TYPE_ID) throw damaged(`${name} has the type ${typeId}`);
    const type = TENSOR_TYPES.find((each) => TYPE_IDS[each] === typeId);
    if (type && !isFloatType(type) && columns % BLOCK_TYPES[type].columns !== 0) {
      throw damaged(`${name} has rows of ${columns} weights, which are not whole ${type} blocks`);
    }
    tensors.set(name, { name, typeId, type, rows, columns, startByte: cursor.uint64() });
  }
  return [...tensors.values()];
}

/** A tensor that is read from the wrong bytes would give wrong weights, and no error. */
function checkPlaces(tensors: ListedTensor[], align: (byte: number) => number, fileBytes: number): void {
  let last = { name: '', endByte: 0, isSized: false };
  for (const { name, type, rows, columns, startByte } of tensors.toSorted(
    (a, b) => a.startByte - b.startByte,
  )) {
    if (align(startByte) !== startByte) throw damaged(`${name} is not aligned`);
    if (startByte < last.endByte) throw damaged(`${name} overlaps ${last.name}`);
    last = { name, endByte: startByte + (type ? rows * rowBytes(type, columns) : 0), isSized: !!type };
  }
  if (fileBytes < last.endByte) {
    throw new GgufError(`This GGUF file is cut short: it has ${fileBytes} of ${last.endByte} bytes.`);
  }
  // As when two downloads wrote to one file: each added byte shifts every weight behind it.
  if (last.isSized && fileBytes < Infinity && fileBytes > align(last.endByte)) {
    throw damaged(`it has ${fileBytes} bytes, and its header says ${align(last.endByte)}`);
  }
}
