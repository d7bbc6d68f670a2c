import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { Grammar } from '../../index.ts';
import { attempt } from '../../ir/testing/refusal.ts';

const diagnosticsOf = (schema, options?) =>
  attempt(() => Grammar.fromJsonSchema(schema, options)).diagnostics;
const found = (schema, options?) =>
  diagnosticsOf(schema, options).map(({ code, pointer }) => [code, pointer]);

describe('a format that leaves valid strings out, such as the host name `a.`', () => {
  const host = { format: 'hostname' };
  const having = (a) => ({ type: 'object', properties: { a }, required: ['a'] });

  test.each([
    [{ pattern: '\\.$', not: host }, '"a."'],
    [{ enum: ['a.', '!'], not: host }, '"a."'],
    [{ not: { ...host, maxLength: 5 } }, '"a."'],
    [{ not: { ...host, pattern: '\\.$' } }, '"a."'],
    [{ not: { ...host, enum: ['a.'] } }, '"a."'],
    [{ oneOf: [having(host), having({ const: 'a.' })] }, '{"a":"a."}'],
  ])('is not negated in %j, and ignoring that lets none of them in', (schema, invalid) => {
    expect(found(schema)).toEqual([['keyword_unsupported', expect.stringMatching(/\/format$/)]]);
    expect(Grammar.fromJsonSchema(schema, { unsupported: 'ignore' }).accepts(invalid)).toBe(false);
  });

  test('is not negated for keys', () => {
    expect(found({ not: { propertyNames: host } })).toEqual([
      ['keyword_unsupported', '/not/propertyNames/format'],
    ]);
  });

  test('still tells apart branches that plainly differ', () => {
    const branches = [{ format: 'email' }, { format: 'uri' }, { format: 'date-time' }, { const: '' }];
    const grammar = Grammar.fromJsonSchema({ type: 'string', oneOf: branches });
    const texts = ['a@b.c', 'mailto:a@b.c', '2020-01-01T00:00:00Z', '', 'a'];
    expect(texts.filter((text) => !grammar.accepts(`"${text}"`))).toEqual(['a']);
  });
});

describe('nothing is dropped or changed silently', () => {
  test('a list of keys is no dependent schema', () => {
    expect(found({ dependentSchemas: { a: ['b'] } })).toEqual([['schema_invalid', '/dependentSchemas/a']]);
  });

  test.each([
    [{ properties: { a: z.string().min(5) } }, '/properties/a'],
    [{ properties: { a: { type: String } } }, '/properties/a/type'],
    [{ properties: new Map([['a', false]]) }, '/properties'],
    [{ const: NaN }, '/const'],
    [{ enum: [1, undefined] }, '/enum'],
    ['{"enum": [[null], [1e999]]}', '/enum/1/0'],
  ])('what is not JSON is refused: %#', (schema, pointer) => {
    expect(found(schema)).toEqual([['schema_invalid', pointer]]);
  });

  test('an annotation may hold anything, and an exported schema may be a part', () => {
    expect(found({ default: Infinity, items: z.toJSONSchema(z.string()) })).toEqual([]);
  });

  test('a number too long to follow is refused, not rounded', () => {
    expect(found('{"const": [1e-999999999]}')).toEqual([['limit_digits', '/const/0']]);
  });

  test('of a repeated key the last counts', () => {
    const text = '{"properties": {"1": true}, "properties": {"2": false}, "minimum": 1, "minimum": 1e20}';
    expect(['{"2":0}', '1', '{}'].filter((value) => Grammar.fromJsonSchema(text).accepts(value))).toEqual([
      '{}',
    ]);
  });

  test("a `required` of no property and another dialect's pattern are warned of", () => {
    expect(found({ items: { required: true }, pattern: '^[a-z&&b]$' })).toEqual([
      ['regex_two_readings', '/pattern'],
      ['keyword_ignored', '/items/required'],
    ]);
  });
});

test.each([null, 'compact', { documents: new Map() }, { as: Object.create(null) }])(
  'wrong options: %#',
  (options) => {
    expect(diagnosticsOf({}, options)[0].code).toBe('option_invalid');
  },
);

test('forbidding extra properties is blamed only when it is the cause', () => {
  const messageOf = (more) =>
    diagnosticsOf({ type: 'object', properties: { a: false }, ...more }, { extraProperties: 'forbid' })[0]
      .message;
  expect(messageOf({ minProperties: 1 })).toContain("`extraProperties: 'forbid'`");
  expect(messageOf({ required: ['a'] })).not.toContain('extraProperties');
});
