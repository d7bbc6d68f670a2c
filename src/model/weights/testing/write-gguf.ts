import { blobFile } from '../../../hub/store/file-store.ts';
import { TYPE_IDS } from '../gguf/type-ids.ts';
import type { TensorType } from '../tensor-types.ts';

const VALUE_TYPES = { uint16: 2, uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, uint64: 10 };
const ARRAY = 9;

type Scalar = string | number | boolean;
type ValueType = keyof typeof VALUE_TYPES;

/**
 * A whole number is written as uint32, or in an array as int32, and any other as float32. llama.cpp insists on
 * each key's type, so it can be stated: `{ float32: 10000 }`, `{ float32: [0, -1] }`, `{ uint16: 2 }`.
 */
export type GgufValue = Scalar | Scalar[] | Partial<Record<ValueType, Scalar | Scalar[]>>;

/** A setting that is undefined is left out. */
export type GgufSettings = Record<string, GgufValue | undefined>;

export interface GgufTensor {
  name: string;
  /** A number stands for a type that Bridle lacks. */
  type: TensorType | number;
  /** Columns first, as the file has it. */
  shape: number[];
  bytes: Uint8Array;
}

function encode(type: ValueType, value: Scalar): Buffer {
  if (type === 'string') {
    const text = Buffer.from(value as string);
    return Buffer.concat([encode('uint64', text.length), text]);
  }
  if (type === 'uint64') return Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
  const arrays = { uint16: Uint16Array, uint32: Uint32Array, int32: Int32Array, float32: Float32Array };
  return Buffer.from((type === 'bool' ? Uint8Array : arrays[type]).of(Number(value)).buffer);
}

function typed(value: GgufValue): [ValueType, Scalar | Scalar[]] {
  if (typeof value === 'object' && !Array.isArray(value))
    return Object.entries(value)[0] as [ValueType, Scalar];
  const items = [value].flat();
  if (typeof items[0] !== 'number') return [typeof items[0] === 'boolean' ? 'bool' : 'string', value];
  if (!items.every(Number.isInteger)) return ['float32', value];
  return [Array.isArray(value) || items[0] < 0 ? 'int32' : 'uint32', value];
}

function encodeValue(given: GgufValue): Buffer[] {
  const [type, value] = typed(given);
  const typeId = encode('uint32', VALUE_TYPES[type]);
  if (!Array.isArray(value)) return [typeId, encode(type, value)];
  const items = Buffer.concat(value.map((item) => encode(type, item)));
  return [encode('uint32', ARRAY), typeId, encode('uint64', value.length), items];
}

export function writeGguf(settings: GgufSettings, tensors: GgufTensor[] = []): Buffer<ArrayBuffer> {
  const entries = Object.entries(settings).filter(
    (entry): entry is [string, GgufValue] => entry[1] !== undefined,
  );
  const alignment = Number(settings['general.alignment'] ?? 32);
  const paddingOf = (bytes: Uint8Array) => Buffer.alloc((alignment - (bytes.length % alignment)) % alignment);
  let offset = 0;
  const listing = tensors.flatMap(({ name, type, shape, bytes }) => {
    const start = offset;
    offset += bytes.length + paddingOf(bytes).length;
    return [
      encode('string', name),
      encode('uint32', shape.length),
      ...shape.map((length) => encode('uint64', length)),
      encode('uint32', typeof type === 'number' ? type : TYPE_IDS[type]),
      encode('uint64', start),
    ];
  });
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    encode('uint32', 3),
    encode('uint64', tensors.length),
    encode('uint64', entries.length),
    ...entries.flatMap(([key, value]) => [encode('string', key), ...encodeValue(value)]),
    ...listing,
  ]);
  if (tensors.length === 0) return header;
  return Buffer.concat(
    [header, ...tensors.map(({ bytes }) => bytes)].flatMap((run) => [run, paddingOf(run)]),
  );
}

/** The parts of a split model, as llama-gguf-split writes them: only the first has the settings. */
export function writeSplitGguf(settings: GgufSettings, tensors: GgufTensor[], count: number) {
  const perPart = Math.ceil(tensors.length / count);
  return Array.from({ length: count }, (_, part) =>
    writeGguf(
      {
        ...(part === 0 && settings),
        'split.no': { uint16: part },
        'split.count': { uint16: count },
        'split.tensors.count': { int32: tensors.length },
      },
      tensors.slice(part * perPart, (part + 1) * perPart),
    ),
  );
}

/** Gives each key `prefix` and a dot in front. */
export function prefixed(prefix: string, settings: GgufSettings): GgufSettings {
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [`${prefix}.${key}`, value]));
}

/** A file with a tokenizer's keys and no tensors. */
export const writeVocabularyGguf = (tokenizer: GgufSettings) =>
  writeGguf(prefixed('tokenizer.ggml', tokenizer));

export const storedBytes = (bytes: Uint8Array) => blobFile(new Blob([bytes as Uint8Array<ArrayBuffer>]));
