import { expect, test } from 'vitest';
import { toFloat32 } from './floats.ts';

const decode = (bits, type) => [...toFloat32(new Uint8Array(Uint16Array.from(bits).buffer), type)];

test('decodes the edges of float16', () => {
  const bits = [0x8000, 0x0001, 0x0400, 0xc100, 0x7bff, 0xfc00, 0x7e00];
  expect(decode(bits, 'F16')).toEqual([-0, 2 ** -24, 2 ** -14, -2.5, 65504, -Infinity, NaN]);
});

test('decodes bfloat16', () => {
  expect(decode([0x3f80, 0xc020, 0x7f80], 'BF16')).toEqual([1, -2.5, Infinity]);
});
