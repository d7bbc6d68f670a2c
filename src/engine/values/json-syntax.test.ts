import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isStartOf } from '../testing/is-start-of.ts';
import { jsonSyntax } from './json-syntax.ts';

it.each([
  [' ', undefined],
  ['12', undefined],
  ['[1, 2', [1]],
  ['{"a": 1.5e', {}],
  ['{"a": [ ], "b" : "x: y', { a: [], b: 'x: y' }],
  ['{"a": tr', { a: true }],
  ['["a\\ud83d\\ude', ['a']],
  ['"a\\', 'a'],
])('reads %j as %j so far', (text, value) => {
  expect(jsonSyntax.parsePartial(text)).toEqual(value);
});

it.each(['__proto__', '\\u005f_proto__'])('keeps the key %s as data', (key) => {
  const partial = jsonSyntax.parsePartial(`{"${key}": {"admin": true}, "`);
  expect(Object.entries(partial)).toEqual([['__proto__', { admin: true }]]);
  expect(partial.admin).toBeUndefined();
});

it('never reports what the rest of the text takes back', () => {
  const texts = fc
    .tuple(fc.jsonValue({ maxDepth: 3 }), fc.nat(2))
    .map(([value, indent]) => JSON.stringify([value], null, indent));
  fc.assert(
    fc.property(texts, (text) => {
      const whole = JSON.parse(text);
      for (let end = 1; end < text.length; end++) {
        expect(isStartOf(jsonSyntax.parsePartial(text.slice(0, end)), whole), text.slice(0, end)).toBe(true);
      }
      expect(jsonSyntax.parsePartial(text)).toEqual(whole);
    }),
    { seed: 1, numRuns: 300 },
  );
});
