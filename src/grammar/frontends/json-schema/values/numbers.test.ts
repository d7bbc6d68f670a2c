import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { Grammar } from '../../../index.ts';

const RANGES = [
  { const: 0 },
  { const: 3 },
  { const: 0.5 },
  { type: 'integer' },
  { multipleOf: 2 },
  { not: { multipleOf: 2 } },
  { minimum: 0, exclusiveMaximum: 3 },
];
const TEXTS = ['-1', '0', '0.5', '1', '2', '3', '4'];

test.each(RANGES)('the numbers that are and are not within %j are told apart', (first) => {
  for (const second of RANGES) {
    for (const rule of [
      { allOf: [first, second] },
      { if: first, then: second },
      { oneOf: [first, second] },
    ]) {
      for (const numbers of [rule, { not: rule }]) {
        // With null, a schema that leaves no number still compiles.
        const schema = { anyOf: [numbers, { type: 'null' }] };
        const [grammar, judge] = [Grammar.fromJsonSchema(schema), new Validator(schema as object, '2020-12')];
        expect(
          TEXTS.filter((text) => grammar.accepts(text)),
          JSON.stringify(numbers),
        ).toEqual(TEXTS.filter((text) => judge.validate(Number(text)).valid));
      }
    }
  }
});
