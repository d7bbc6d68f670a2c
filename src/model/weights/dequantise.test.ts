import { expect, it } from 'vitest';
import { dequantise, float16Value } from './dequantise.ts';
import { TYPE_IDS } from './gguf/type-ids.ts';
import { rowBytes, TENSOR_TYPES } from './tensor-types.ts';
import recording from './testing/gguf-blocks.json';

it.each(TENSOR_TYPES)("reads %s as PyPI's gguf does, to the bit", (type) => {
  const { id, bytes, float32 } = recording.types[type];
  const expected = new Float32Array(Uint8Array.from(Buffer.from(float32, 'base64')).buffer);
  // Rows lie at any byte of what was read.
  const row = Uint8Array.of(0, ...Buffer.from(bytes, 'base64')).subarray(1);
  expect([TYPE_IDS[type], rowBytes(type, expected.length)]).toEqual([id, row.length]);
  // Adding zero drops the sign of a zero.
  expect(dequantise(row, type).map((weight) => weight + 0)).toEqual(expected.map((weight) => weight + 0));
});

it('reads the ends of the float16 range', () => {
  const bits = [0, 0x8000, 1, 0x3ff, 0x400, 0x7bff, 0x7c00, 0xfc00, 0x7e00];
  const values = [0, -0, 2 ** -24, 1023 * 2 ** -24, 2 ** -14, 65_504, Infinity, -Infinity, NaN];
  expect(bits.map(float16Value)).toEqual(values);
});
