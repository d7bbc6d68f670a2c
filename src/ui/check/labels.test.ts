import { expect, test } from 'vitest';
import { labelsOf } from './labels.ts';

test.each([
  ['gbnf', 'root ::= "It is " ("not "? mood)\nmood ::= "good"', ['It is good', 'It is not good']],
  ['regex', '^(yes|no|yes|[1-3])$', ['yes', 'no', '1', '2', '3']],
  ['lark', 'start: "spam" | "ham"', ['spam', 'ham']],
  ['schema', 'type: string\nenum: [a, b]', ['a', 'b']],
  ['schema', '{"oneOf": [{"const": "a", "description": "First"}, {"const": "b"}]}', { a: 'First', b: '' }],
] as const)('%s %j is a list', async (kind, source, labels) => {
  expect(await labelsOf({ kind, source })).toEqual(labels);
});

test.each([
  ['gbnf', 'root ::= "a"'],
  ['gbnf', 'root ::= "a" | "b" | ""'],
  ['gbnf', 'root ::= "a" | "b" | "c" root'],
  ['regex', 'a|b|c+'],
  ['regex', '[a-z][a-z]'],
  ['regex', '(?!a)[a-c]'],
  ['schema', '{"enum": ["a", "b", null]}'],
  ['schema', '{"enum": ["a", "b", "cc"], "maxLength": 1}'],
  ['schema', '{"oneOf": [{"enum": ["a", "b"]}, {"enum": ["a", "c"]}]}'],
  ['schema', '{"anyOf": [{"enum": ["a", "b"]}, {"type": "string"}]}'],
] as const)('%s %j is none', async (kind, source) => {
  expect(await labelsOf({ kind, source })).toBeUndefined();
});
