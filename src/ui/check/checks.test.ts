import { expect, test } from 'vitest';
import type { Constraint } from '../constraint.ts';
import { examples } from '../examples/index.ts';
import { checks } from './checks.ts';

const marks = (constraint: Constraint) =>
  checks.check(constraint).map(({ severity, from, to }) => [severity, constraint.source.slice(from, to)]);

test.each(examples)('the example $title has no problems', ({ constraint }) => {
  expect(checks.check(constraint)).toEqual([]);
});

test('a fault is marked where it was written', () => {
  expect(marks({ kind: 'schema', source: '{"title": "🐴", "minLength": -1}' })).toEqual([
    ['error', '"minLength"'],
  ]);
  expect(marks({ kind: 'schema', source: '{"type": string}' })).toEqual([['error', 'string']]);
  expect(marks({ kind: 'regex', source: '(🐴|b)\\1' })).toEqual([['error', '\\1']]);
});

test('an empty schema is an error, not a lack of constraint', () => {
  expect(marks({ kind: 'schema', source: '' })).toEqual([['error', '']]);
});

test('what cannot be enforced becomes a warning on request', () => {
  const constraint = { kind: 'schema', source: '{"type": "array", "uniqueItems": true}' } as const;
  expect(marks(constraint)).toEqual([['error', '"uniqueItems"']]);
  expect(marks({ ...constraint, ignoresUnsupported: true })).toEqual([['warning', '"uniqueItems"']]);
});
