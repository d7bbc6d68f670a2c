type Value = string | number | string[] | number[];

const [INT32, STRING, ARRAY] = [5, 8, 9];

function integer(value: number, width: 4 | 8): Buffer {
  const bytes = Buffer.alloc(width);
  bytes.writeUInt32LE(value);
  return bytes;
}

const typeOf = (value: Value) => (Array.isArray(value) ? ARRAY : typeof value === 'string' ? STRING : INT32);

function encode(value: Value): Buffer[] {
  if (typeof value === 'number') return [integer(value, 4)];
  if (typeof value === 'string') return [integer(Buffer.byteLength(value), 8), Buffer.from(value)];
  return [integer(typeOf(value[0]), 4), integer(value.length, 8), ...value.flatMap(encode)];
}

/** A GGUF file with no tensors. Each key is given `tokenizer.ggml.` in front. */
export function writeGguf(tokenizer: Record<string, Value>): Buffer<ArrayBuffer> {
  const entries = Object.entries(tokenizer);
  return Buffer.concat([
    Buffer.from('GGUF'),
    integer(3, 4),
    integer(0, 8),
    integer(entries.length, 8),
    ...entries.flatMap(([key, value]) => [
      ...encode(`tokenizer.ggml.${key}`),
      integer(typeOf(value), 4),
      ...encode(value),
    ]),
  ]);
}
