import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isStartOf } from '../testing/is-start-of.ts';
import { jsonSyntax } from './json-syntax.ts';

it.each([
  [' ', undefined],
  ['12', undefined],
  ['[1, 2', [1]],
  ['[1234567890123456789, {"digits": "1"}, 1234567890123456789', [1234567890123456789n, { digits: '1' }]],
  [
    '{"a": -1234567890123456789 ,"b": 0.12345678901234568}',
    { a: -1234567890123456789n, b: 0.12345678901234568 },
  ],
  ['{"a": 1.5e', {}],
  ['{"a": [ ], "b" : "x: y', { a: [], b: 'x: y' }],
  ['{"a": tr', { a: true }],
  ['["a\\ud83d\\ude', ['a']],
  ['"a\\', 'a'],
])('reads %j as %o so far', (text, value) => {
  expect(jsonSyntax.createPartialParser()(text)).toEqual(value);
});

it.each(['__proto__', '\\u005f_proto__'])('keeps the key %s as data', (key) => {
  const partial = jsonSyntax.createPartialParser()(`{"${key}": {"admin": true}, "`);
  expect(Object.entries(partial)).toEqual([['__proto__', { admin: true }]]);
  expect(partial.admin).toBeUndefined();
});

it('never reports what the rest of the text takes back', () => {
  const texts = fc
    .tuple(fc.jsonValue({ maxDepth: 3 }), fc.nat(2))
    .map(([value, indent]) => JSON.stringify([value], null, indent));
  fc.assert(
    fc.property(texts, (text) => {
      const whole = jsonSyntax.parse(text);
      for (let end = 1; end < text.length; end++) {
        expect(
          isStartOf(jsonSyntax.createPartialParser()(text.slice(0, end)), whole),
          text.slice(0, end),
        ).toBe(true);
      }
      expect(jsonSyntax.createPartialParser()(text)).toEqual(whole);
    }),
    { seed: 1, numRuns: 300 },
  );
});
