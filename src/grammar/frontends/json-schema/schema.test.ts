import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Grammar, type SchemaOptions } from '../../index.ts';
import { errorOf } from '../../ir/testing/refusal.ts';

const raw = String.raw;
type Row = [
  name: string,
  schema: object | string,
  accepted: string[],
  rejected: string[],
  options?: SchemaOptions,
];

function judge(...[, schema, accepted, rejected, options]: Row) {
  const grammar = Grammar.fromJsonSchema(schema, options);
  expect([...accepted, ...rejected].filter((text) => grammar.accepts(text))).toEqual(accepted);
}

function refusal(schema: unknown, options?: SchemaOptions) {
  const { diagnostics } = errorOf(() => Grammar.fromJsonSchema(schema as object, options));
  return diagnostics.filter(({ severity }) => severity === 'error');
}

const pair = {
  properties: { a: { const: 1 }, b: { items: { const: 2 } } },
  required: ['b', 'a'],
  type: 'object',
};

describe('what is written', () => {
  test.each<Row>([
    [
      'flexible whitespace',
      pair,
      ['{"a":1,"b":[]}', '{\r\n\t"a" : 1 , "b": [ 2 ,2 ]\n}'],
      [' {"a":1,"b":[]}', '{"a":1,"b":[]}\n', `{${' '.repeat(65)}"a":1,"b":[]}`],
    ],
    [
      'spaced',
      pair,
      ['{"a": 1, "b": [2, 2]}'],
      ['{"a":1,"b":[]}', '{ "a": 1, "b": [] }'],
      { whitespace: 'spaced' },
    ],
    ['compact', pair, ['{"a":1,"b":[2,2]}'], ['{"a": 1,"b":[]}'], { whitespace: 'compact' }],
    [
      'indented at any depth',
      {},
      [JSON.stringify([[[[{ k: [[], {}, 1] }]]]], null, 2)],
      ['[1]', '[\n    1\n]'],
      { whitespace: 'indented' },
    ],
    [
      'declared order',
      pair,
      ['{"b":[],"a":1}', '{"z":0,"a":1,"y":0,"b":[],"x":0}'],
      ['{"a":1,"b":[],"a":1}', raw`{"a":1,"b":[],"\u0061":2}`],
      { keyOrder: 'declared' },
    ],
    [
      'loose order',
      { properties: { x: {}, a: {}, y: {}, b: {} }, required: ['b', 'a'] },
      ['{"y":0,"a":0,"z":0,"b":0,"x":0}', '{"a":0,"b":0}'],
      ['{"b":0,"a":0}', '{"x":0,"a":0,"b":0,"x":0}', '{"y":0,"a":0}'],
      { keyOrder: 'loose' },
    ],
    [
      'any order by default, under counts and exclusions too',
      {
        properties: { a: {}, b: {}, é: {} },
        maxProperties: 2,
        oneOf: [{ required: ['a', 'b'] }, { required: ['é'] }],
      },
      ['{"b":0,"a":0}', '{"é":0,"a":0}', '{"z":0,"é":0}'],
      ['{"b":0}', '{"é":0,"b":0,"a":0}', '{"é":0,"é":0}'],
    ],
    [
      'fixed order',
      pair,
      ['{"a":1,"b":[],"x":0}'],
      ['{"b":[],"a":1}', '{"z":0,"a":1,"b":[]}'],
      { keyOrder: 'fixed' },
    ],
    [
      'numeric keys as written',
      '{"properties": {"z": {}, "404": {}, "200": {}}}',
      ['{"z":0,"404":0,"200":0}'],
      ['{"200":0,"404":0}'],
      { keyOrder: 'fixed' },
    ],
    [
      'no silent extras',
      { properties: { a: { type: 'object' } }, patternProperties: { '^x': {} } },
      ['{"a":{"free":1},"x1":0}'],
      ['{"y":0}'],
      { extraProperties: 'forbid' },
    ],
    [
      'stated extras',
      { properties: { a: {} }, additionalProperties: true },
      ['{"y":0}'],
      ['{"y":}'],
      { extraProperties: 'forbid' },
    ],
    [
      'escapes of known strings',
      { const: 'é/😀' },
      ['"é/😀"', raw`"\u00e9\/\ud83d\ude00"`, raw`"\u00E9/😀"`],
      ['"e/😀"'],
    ],
    [
      'escapes under patterns and lengths',
      { type: 'string', pattern: '^[a😀\\n]+$', maxLength: 2 },
      [raw`"\u0061\n"`, raw`"\uD83D\ude00\u000A"`],
      [raw`"\u0062"`, raw`"a\n\n"`, raw`"\ud83d"`, '"\n"'],
    ],
    [
      'keys of Object.prototype',
      '{"properties": {"__proto__": {"const": 1}}, "required": ["toString"]}',
      ['{"__proto__":1,"toString":0}'],
      ['{"__proto__":2,"toString":0}', '{}'],
    ],
    [
      'bounds that a double cannot hold',
      '{"type": "integer", "maximum": 9223372036854775807}',
      ['9223372036854775807'],
      ['9223372036854775808'],
    ],
    [
      'long numbers at any depth of a constant',
      '{"enum": [0.1234567890123456789012, [{"b": 9007199254740993, "2024": 1.00000000000000000001}]]}',
      ['0.1234567890123456789012', '[{"b":9007199254740993,"2024":1.00000000000000000001}]'],
      [
        '0.12345678901234568',
        '[{"b":9007199254740992,"2024":1}]',
        '[{"2024":1.00000000000000000001,"b":9007199254740993}]',
      ],
      { keyOrder: 'loose' },
    ],
    ['a long decimal bound', '{"maximum": 0.99999999999999999999}', ['0.99999999999999999999'], ['1']],
    [
      'bigints in an object',
      { anyOf: [{ const: [2n ** 53n + 1n] }, { type: 'integer', minimum: 2n ** 64n + 1n }] },
      ['[9007199254740993]', '18446744073709551617'],
      ['[9007199254740992]', '18446744073709551616'],
    ],
    [
      'exclusive bounds survive parsing',
      { exclusiveMinimum: 0, exclusiveMaximum: 1 },
      ['0.999999', '0.00000000000000000001'],
      ['0.99999999999999999999', '0.0', '1'],
    ],
    ['finite exponents', { type: 'number' }, ['1e308', '-2.5E-400', '1e+05'], ['1e309']],
    ['decimal multiples', { type: 'number', multipleOf: 0.07 }, ['0.21', '7', '-0.1400'], ['0.2', '0.211']],
    [
      'large round multiples',
      { type: 'integer', multipleOf: 3e9 },
      ['0', '-6000000000'],
      ['4000000000', '300'],
    ],
    [
      'draft 4',
      { items: [{ minimum: 1, exclusiveMinimum: true }], additionalItems: false },
      ['[2]', '[]'],
      ['[1]', '[2,2]'],
    ],
    [
      'draft 7 dependencies',
      { dependencies: { a: ['b'], c: { maxProperties: 1 } } },
      ['{"a":0,"b":0}', '{"c":0}'],
      ['{"a":0}', '{"b":0,"c":0}'],
    ],
    ['nullable', { type: 'string', nullable: true }, ['null', '""'], ['0']],
    ['int32', { type: 'number', format: 'int32' }, ['-2147483648'], ['2147483648', '0.5']],
    [
      'a format with a pattern and a length',
      { type: 'string', format: 'date', pattern: '-02-', maxLength: 10 },
      ['"2024-02-29"'],
      ['"2023-02-29"', '"2024-03-01"'],
    ],
    [
      'unique objects',
      { items: { enum: [{ a: 1, b: 2 }, { b: 2, a: 1 }, 3] }, uniqueItems: true },
      ['[3,{"a":1,"b":2}]'],
      ['[{"a":1,"b":2},{"b":2,"a":1}]', '[3,3]'],
    ],
    [
      'many titled constants',
      { oneOf: [...Array(3000).keys(), 7].map((value) => ({ const: value, title: 'A' })) },
      ['2999'],
      ['7', '3000'],
    ],
    ['a constant number', { const: 7 }, ['7', '7.0'], ['7.00']],
    ['a constant number, spaced', { const: 7 }, ['7'], ['7.0'], { whitespace: 'spaced' }],
    [
      'an impossible option is left out',
      { properties: { a: { enum: [] }, b: {} } },
      ['{"b":0}'],
      ['{"a":0}'],
    ],
  ])('%s', judge);

  test('sixty keys in any order, each once', () => {
    const names = Array.from({ length: 60 }, (_, index) => `k${index}`);
    const schema = { properties: Object.fromEntries(names.map((name) => [name, {}])), required: ['k7'] };
    const text = (keys: string[]) => `{${keys.map((name) => `"${name}":0`)}}`;
    judge('', schema, [text(names.toReversed())], [text(['k7', 'k1', 'k7']), text(['k9'])], {
      keyOrder: 'any',
    });
  });

  test('an export keeps the declared order and says so, unless every order is asked for', () => {
    const schema = { properties: { a: {}, b: {} }, additionalProperties: false };
    const [usual, whole] = [{}, { keyOrder: 'any' } as const].map((options) =>
      Grammar.fromJsonSchema(schema, options).toGbnf(),
    );
    const verdicts = (gbnf: string) => [
      gbnf.startsWith('# Keys keep their declared order'),
      ...['{"a":0,"b":0}', '{"b":0,"a":0}'].map((text) => Grammar.fromGbnf(gbnf).accepts(text)),
    ];
    expect(verdicts(usual)).toEqual([true, true, false]);
    expect(verdicts(whole)).toEqual([false, true, true]);
  });

  test('undeclared keys escape exclusions by their values, though an export cannot have two that do', () => {
    const lacking = (prefix: string) => ({ not: { patternProperties: { [`^${prefix}`]: { const: 0 } } } });
    const both = { allOf: [lacking('a'), lacking('b')] };
    judge('', both, ['{"a":1,"b":1,"a2":0}'], ['{"a":1,"b":0}', '{"a":1,"b":1,"a":0}']);
    expect(errorOf(() => Grammar.fromJsonSchema(both).toGbnf()).diagnostics[0].code).toBe(
      'export_needs_memory',
    );
    const exported = Grammar.fromGbnf(Grammar.fromJsonSchema(lacking('a')).toGbnf());
    expect(['{"a2":0,"a":1}', '{"a":1,"a":0}'].map((text) => exported.accepts(text))).toEqual([true, false]);
  });

  test('samples keep to declared keys, and to multiples that survive division', () => {
    const grammar = Grammar.fromJsonSchema({
      type: 'object',
      properties: { a: { type: 'number', multipleOf: 0.1 } },
      required: ['a'],
    });
    for (let seed = 0; seed < 100; seed++) {
      const { a, ...others } = JSON.parse(grammar.sample({ seed }));
      expect([Number.isInteger(a / 0.1), others]).toEqual([true, {}]);
    }
  });

  test('decimal bounds', () => {
    const hundredths = fc.integer({ min: -12_000, max: 12_000 }).map((units) => units / 100);
    const range = fc.record(
      { minimum: hundredths, exclusiveMaximum: hundredths, type: fc.constantFrom('number', 'integer') },
      { requiredKeys: ['type'] },
    );
    fc.assert(
      fc.property(range, (schema) => {
        const { minimum = -Infinity, exclusiveMaximum = Infinity, type } = schema;
        fc.pre(minimum + 1 < exclusiveMaximum);
        const grammar = Grammar.fromJsonSchema(schema);
        const bases = [0, 10, 100, minimum, exclusiveMaximum]
          .filter(Number.isFinite)
          .flatMap((base) => [base, Math.round(base), -base]);
        for (const value of bases.flatMap((base) =>
          [-1, -0.1, -0.001, 0, 0.001, 0.1, 1].map((step) => +(base + step).toFixed(3)),
        )) {
          const isValid =
            value >= minimum && value < exclusiveMaximum && (type === 'number' || Number.isInteger(value));
          expect(grammar.accepts(`${value}`), `${value}`).toBe(isValid);
        }
      }),
      { numRuns: 300, seed: 1 },
    );
  });
});

describe('references', () => {
  const documents = {
    'https://example.com/s/unit.json': '{"$defs": {"one": {"$ref": "#/$defs/1"}, "1": {"const": 1}}}',
  };
  test.each<Row>([
    ['escaped pointers', { $ref: '#/$defs/a~1b~0%20%', $defs: { 'a/b~ %': { const: 1 } } }, ['1'], ['2']],
    [
      'any local pointer, with siblings',
      { prefixItems: [{ minimum: 1 }], items: { $ref: '#/prefixItems/0', maximum: 1 } },
      ['[5,1]'],
      ['[5,0]', '[5,2]'],
    ],
    ['anchors', { $ref: '#one', $defs: { x: { $anchor: 'one', const: 1 } } }, ['1'], ['2']],
    ['draft 4 ids', { $ref: '#one', definitions: { x: { id: '#one', const: 1 } } }, ['1'], ['2']],
    [
      'an inner resource',
      {
        $ref: 'in.json',
        $defs: { x: { const: 2 }, y: { $id: 'in.json', $ref: '#/$defs/x', $defs: { x: { const: 1 } } } },
      },
      ['1'],
      ['2'],
    ],
    [
      'a given document',
      { $id: 'https://example.com/s/main.json', $ref: 'unit.json#/$defs/one' },
      ['1'],
      ['2'],
      { documents },
    ],
    [
      'an extended tree',
      {
        $dynamicAnchor: 'node',
        $ref: 'tree',
        maxItems: 1,
        $defs: { tree: { $id: 'tree', $dynamicAnchor: 'node', items: { $dynamicRef: '#node' } } },
      },
      ['[[1]]'],
      ['[[1,2]]'],
    ],
  ])('%s', judge);
});

describe('what is refused', () => {
  const nested = (depth: number): object => (depth === 0 ? {} : { items: nested(depth - 1) });
  const unions = {
    allOf: Array.from({ length: 30 }, (_, i) => ({
      anyOf: [{ required: [`a${i}`] }, { required: [`b${i}`] }],
    })),
  };

  test.each<[code: string, pointer: string | undefined, schema: unknown]>([
    [
      'keyword_unsupported',
      '/properties/a~1b/not/uniqueItems',
      { properties: { 'a/b': { not: { uniqueItems: true } } } },
    ],
    ['keyword_unsupported', '/pattern', { pattern: raw`(a)\1` }],
    ['keyword_unsupported', '/multipleOf', { multipleOf: 0.123456789 }],
    ['keyword_unsupported', '/not/format', { not: { type: 'string', format: 'email' } }],
    ['keyword_unsupported', '/formatMinimum', { format: 'date', formatMinimum: '2020-01-01' }],
    ['reference_unresolved', '/$ref', { $ref: 'https://example.com/elsewhere.json' }],
    [
      'reference_loop',
      '/$defs/a',
      { $ref: '#/$defs/a', $defs: { a: { allOf: [{ $ref: '#/$defs/b' }] }, b: { $ref: '#/$defs/a' } } },
    ],
    ['reference_loop', '', { $ref: '#' }],
    ['schema_invalid', '/type', { type: 'prose' }],
    ['schema_invalid', '/properties/a/required', { properties: { a: { required: 'yes' } } }],
    ['schema_invalid', '/items/minLength', { items: { minLength: -1 } }],
    ['schema_invalid', undefined, new Map()],
    ['schema_invalid', undefined, null],
    [
      'schema_unsatisfiable',
      '/properties/a/items',
      {
        type: 'object',
        required: ['a'],
        properties: {
          a: { type: 'array', minItems: 1, items: { type: 'string', minLength: 2, pattern: '^.$' } },
        },
      },
    ],
    [
      'schema_unsatisfiable',
      '/properties/next',
      { type: 'object', required: ['next'], properties: { next: { $ref: '#' } } },
    ],
    ['schema_unsatisfiable', '', false],
    ['limit_nesting', undefined, nested(600)],
    ['limit_schema_work', '', unions],
  ])('%s at %s', (code, pointer, schema) => {
    expect(refusal(schema).map((fault) => [fault.code, fault.pointer])).toEqual([[code, pointer]]);
  });

  test.each([
    ['name', 'nmae', /requires `nmae`, which `properties` lacks.* Did you mean `name`\?$/],
    ['name', 'identifier', /requires `identifier`.*forbids\.$/],
    ['caf\u00e9', 'cafe\u0301', /composed differently/],
  ])('a closed object that declares %s and requires %s is told so', (declared, required, words) => {
    const schema = {
      type: 'object',
      properties: { [declared]: {} },
      required: [required],
      additionalProperties: false,
    };
    expect(refusal(schema)[0].message).toMatch(words);
  });

  test('faults in a text come together, each at its keyword, however the file was saved', () => {
    const text = '{\n\t"formatMinimum": "a",\n\t"items": {"pattern": "(.)\\\\1"}\n}\n';
    for (const source of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
      expect(
        refusal(source).map(({ line, column, from, to }) => [line, column, source.slice(from, to)]),
      ).toEqual([
        [2, 2, '"formatMinimum"'],
        [3, 12, '"pattern"'],
      ]);
    }
  });

  test('broken JSON and wrong options are named', () => {
    expect(refusal('{"type":\n "string",}')[0]).toMatchObject({ code: 'schema_syntax', line: 2, column: 10 });
    for (const text of ['', '\ufeff', '{} // note', '\u00a0{}'])
      expect(refusal(text)[0].code).toBe('schema_syntax');
    expect(refusal({}, { whitespace: 'none' as never })[0].message).toContain('`whitespace` must be one of');
  });

  test('by opting in, the caller is told what is ignored', () => {
    const schema = { multipleOf: 0.123456789, maxItems: 2, 'x-note': 1, items: { format: 'colour' } };
    const grammar = Grammar.fromJsonSchema(schema, { unsupported: 'ignore' });
    expect(grammar.diagnostics.map(({ severity, code, pointer }) => [severity, code, pointer])).toEqual([
      ['warning', 'keyword_ignored', '/multipleOf'],
      ['info', 'keyword_unknown', '/x-note'],
      ['info', 'format_unknown', '/items/format'],
    ]);
    expect([grammar.accepts('1'), grammar.accepts('[1,2,3]')]).toEqual([true, false]);
  });
});
