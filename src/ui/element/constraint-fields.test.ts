import { expect, test } from 'vitest';
import { z } from 'zod';
import { constraintFrom } from './constraint-fields.ts';

test.each([false, { enum: [1, null, 'a'] }, z.toJSONSchema(z.string())])('%j becomes JSON text', (schema) => {
  expect(JSON.parse(constraintFrom('schema', schema).source)).toEqual(schema);
});

test('a bigint keeps its digits', () => {
  expect(constraintFrom('schema', { const: 1234567890123456789n }).source).toContain('1234567890123456789');
});

test.each([
  ['schema', z.string(), '"schema" must be text or plain JSON data.'],
  ['schema', { pattern: /a/ }, 'its "pattern" is not'],
  ['schema', { maximum: NaN }, 'its "maximum" is not'],
  ['tools', [{ function: () => {} }], 'its "function" is not'],
  ['regex', /a/i, '"regex" must be a string.'],
])('%s refuses what it would change', (field, value, message) => {
  expect(() => constraintFrom(field, value)).toThrow(message);
});
