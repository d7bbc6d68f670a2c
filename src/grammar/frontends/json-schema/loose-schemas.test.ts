import { describe, expect, test } from 'vitest';
import { Grammar } from '../../index.ts';
import { attempt } from '../../ir/testing/refusal.ts';

const diagnosticsOf = (schema, options?) =>
  attempt(() => Grammar.fromJsonSchema(schema, options)).diagnostics;
const found = (schema, options?) =>
  diagnosticsOf(schema, options)
    .filter(({ severity }) => severity !== 'info')
    .map(({ severity, code, pointer }) => `${severity} ${code} ${pointer}`);
const having = (a) => ({ type: 'object', properties: { a } });

test.each<[schema: object, accepted: string[], rejected: string[]]>([
  [{ type: 'string, integer' }, ['"a"', '1'], ['1.5', 'null']],
  [{ type: 'BOOLEAN', nullable: true }, ['true', 'null'], ['"yes"']],
  [{ type: ['str', null], maxLength: '1' }, ['"a"', 'null'], ['"ab"', '1']],
  [{ type: 'Optional[List[int | None]]' }, ['[1,null]', 'null'], ['["a"]', '1']],
  [{ type: 'dict[str, float[]]' }, ['{"a":[0.5]}'], ['{"a":0.5}']],
  [{ type: 'tuple[int, str]' }, ['[1,"a"]'], ['[1]', '[1,"a",2]']],
  [{ type: 'VARCHAR(2)' }, ['"ab"'], ['"abc"']],
  [{ type: 'DECIMAL(4, 2)' }, ['-99.99'], ['100', '0.001']],
  [{ type: 'timestamp' }, ['"2024-02-29 08:30:00"'], ['"soon"']],
  [{ type: 'any' }, ['1', '[]'], ['x']],
  [
    { type: 'integer', minimum: '-1', maximum: '9007199254740993' },
    ['-1', '9007199254740993'],
    ['-2', '9007199254740994'],
  ],
  [{ type: 'INTEGER', enum: ['101', '201'] }, ['101'], ['"101"', '102']],
  [{ type: 'integer', enum: ['101', 201] }, ['201'], ['101']],
  [{ type: 'integer', format: 'uint8' }, ['0', '255'], ['-1', '256']],
  [{ type: 'int16' }, ['-32768'], ['32768']],
  [{ type: 'object', properties: [], required: null, enum: null, items: null }, ['{"a":1}'], ['1']],
  [{ type: null, anyOf: [{ const: null }], format: null }, ['null'], ['1']],
  [
    { properties: { a: { type: 'object', required: true }, b: { required: false } }, required: {} },
    ['{"a":{}}'],
    ['{"b":1}'],
  ],
])('%j means what it plainly means', (schema, accepted, rejected) => {
  const grammar = Grammar.fromJsonSchema(schema);
  expect([...accepted, ...rejected].filter((text) => grammar.accepts(text))).toEqual(accepted);
});

test.each([
  [{ type: 'strng' }, 'Did you mean `string`?'],
  [{ type: null }, '"null", in quotes'],
  [{ type: 'list[Person]' }, 'must be among'],
  [{ maximum: 'ten' }, 'must be a finite number'],
])('%j has no plain meaning, and is refused', (schema, message) => {
  expect(diagnosticsOf(schema)[0]).toMatchObject({
    code: 'schema_invalid',
    message: expect.stringContaining(message),
  });
});

describe('a slip', () => {
  test.each([
    [{ type: 'string', maxlength: 3 }, 'maxLength'],
    [{ requried: ['a'] }, 'required'],
    [{ type: 'ARRAY', min_items: '1' }, 'minItems'],
    [{ additonalPropertes: false }, 'additionalProperties'],
    [{ type: 'array', item: { type: 'string' } }, 'items'],
    [{ Type: 'string' }, 'type'],
    [{ ref: '#' }, '$ref'],
    [{ x_quote: true }, 'x-quote'],
  ])('in %j is refused with its fix, or is a warning if the caller asks', (schema, meant) => {
    const pointer = `/properties/a/${Object.keys(schema).at(-1)}`;
    expect(found(having(schema))).toEqual([`error keyword_misspelt ${pointer}`]);
    expect(diagnosticsOf(having(schema))[0].message).toContain(`Did you mean \`${meant}\`?`);
    expect(found(having(schema), { unsupported: 'ignore' })).toEqual([`warning keyword_misspelt ${pointer}`]);
  });

  test('is not seen in an annotation, or in the name of a property', () => {
    const annotations = {
      cost: 1,
      note: {},
      multiple: true,
      _maxLength: 1,
      'x-enum': [],
      tape: 'red',
      inclusiveMinimum: 1,
    };
    expect(found({ ...annotations, properties: { maxlength: { type: 'integer', maxlength: 1 } } })).toEqual(
      [],
    );
  });

  test.each([
    [{ name: 'reply', strict: true, schema: having({}) }, '`schema`'],
    [{ type: 'json_schema', json_schema: { name: 'reply', schema: having({}) } }, '`json_schema.schema`'],
    [{ name: 'f', description: 'A tool', input_schema: having({}) }, '`input_schema`'],
  ])('that gives %j for a schema is told where the schema is', (wrapper, path) => {
    expect(found(wrapper)).toEqual(['error schema_wrapped ']);
    expect(diagnosticsOf(wrapper)[0].message).toContain(`Give its ${path} alone.`);
  });

  test('that cannot be told from an annotation is a warning', () => {
    expect(found({ type: 'object', city: { type: 'string' } })).toEqual(['warning keyword_unknown /city']);
    expect(found({ format: 'datetime' })).toEqual(['warning format_unknown /format']);
  });
});

describe('a warning', () => {
  const twin = { type: 'object', properties: { via: { type: 'string' }, note: {} }, required: ['via'] };

  test.each<[object, string]>([
    [having({ oneOf: [twin, { ...twin }] }), 'part_unwritable /properties/a'],
    [having({ type: 'integer', minimum: 2, maximum: 1 }), 'part_unwritable /properties/a'],
    [
      { allOf: [having({}), { additionalProperties: false, properties: { b: {} } }] },
      'part_unwritable /allOf/0/properties/a',
    ],
    [having({ type: 'string', enum: ['a', null] }), 'part_unwritable /properties/a/enum/1'],
    [{ type: 'string', anyOf: [{ minLength: 1 }, { type: 'integer' }] }, 'part_unwritable /anyOf/1'],
    [having({ type: ['object', 'null'], additionalProperties: false }), 'part_always_empty /properties/a'],
    [having({ type: 'array', items: { enum: [] } }), 'part_always_empty /properties/a'],
    [having({ type: 'string', maxLength: 0 }), 'part_always_empty /properties/a'],
  ])('tells of what %j loses', (schema, warning) => {
    expect(found(schema)).toEqual([`warning ${warning}`]);
    expect(found(schema, { whitespace: 'indented', keyOrder: 'loose' })).toEqual([`warning ${warning}`]);
  });

  test.each([
    { properties: { a: false, b: { not: {} }, c: { const: [] }, d: { enum: [{}, ''] } } },
    { ...having({ type: 'string' }), oneOf: [{ required: ['a'] }, { required: ['b'] }] },
    { ...having({ enum: [1, 2] }), if: having({ const: 1 }), then: { required: ['b'] } },
  ])('is not given for %j', (schema) => expect(found(schema)).toEqual([]));
});
