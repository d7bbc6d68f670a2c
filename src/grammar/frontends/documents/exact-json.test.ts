import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseExactJson, writeExactJson } from './exact-json.ts';

it.each([
  ['9007199254740991', 9007199254740991],
  ['9007199254740993', 9007199254740993n],
  ['-1234567890123456789', -1234567890123456789n],
  ['1234567890123456789.0', 1234567890123456789n],
  // A double prints as this, but holds another number.
  ['1234567890123456800', 1234567890123456800n],
  // A double holds this, but prints as another number.
  ['1152921504606846976', 2n ** 60n],
  ['1000000000000000000000', 1e21],
  ['6.02e23', 6.02e23],
  ['"1234567890123456789"', '1234567890123456789'],
])('reads %s', (text, value) => {
  expect(parseExactJson(text)).toBe(value);
  expect(parseExactJson(`{"a": [${text}]}`)).toEqual({ a: [value] });
});

it.each([
  '{"name":1,"2024":{"b":2,"7":3},"2023":4,"z":5}',
  '{"a":1,"const":0.1234567890123456789012,"enum":[1,1e400,1234567890123456789]}',
  '{"__proto__":{"1":true},"0":null}',
])('writes %s as it was read, inside another value too', (text) => {
  expect(writeExactJson({ inner: parseExactJson(text) })).toBe(`{"inner":${text}}`);
});

it('writes what was changed after reading', () => {
  const value = parseExactJson('{"b":0.1234567890123456789012,"2":1,"constructor":1}');
  delete value.constructor;
  expect(writeExactJson(Object.assign(value, { b: 2, c: 3 }))).toBe('{"b":2,"2":1,"c":3}');
});

it("agrees with JavaScript's JSON wherever that loses nothing", () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(2), (given, indent) => {
      const value = { 1: given, missing: undefined, list: [undefined, new Date(0)] };
      const text = JSON.stringify(value, null, indent);
      expect(writeExactJson(value, indent)).toBe(text);
      expect(writeExactJson(parseExactJson(text), indent)).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});
