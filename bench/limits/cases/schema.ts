import type { SchemaOptions } from '../../../src/grammar/index.ts';
import { nest, times, type Case } from '../case.ts';

function schema(
  name: string,
  make: () => object | string,
  text?: () => string,
  options?: SchemaOptions,
): Case {
  const source = (made = make()): string => (typeof made === 'string' ? made : JSON.stringify(made));
  return { name: `schema: ${name}`, kind: 'schema', source, text, options };
}

const keyed = (count: number, make: (index: number) => unknown, prefix = 'k'): object =>
  Object.fromEntries(times(count, (index) => [`${prefix}${index}`, make(index)]));

function chain(length: number, link: (next: object) => object): object {
  const $defs = keyed(length + 1, (index) =>
    index < length ? link({ $ref: `#/$defs/k${index + 1}` }) : { type: 'null' },
  );
  return { $ref: '#/$defs/k0', $defs };
}

const holding = (value: object): object => ({ type: 'object', properties: { a: value }, required: ['a'] });
const NULL = { type: 'null' };

export const schemaCases: Case[] = [
  schema('source of 5 MB', () => ({ description: 'a'.repeat(5e6) })),
  schema(
    'constant of 3.9 MB',
    () => ({ const: 'ab'.repeat(1.95e6) }),
    () => '"abab',
  ),
  schema(
    'constant of a million items',
    () => ({ const: times(1e6, () => 1) }),
    () => '[1,1',
  ),
  schema(
    'enum of 300,000 strings',
    () => ({ enum: times(3e5, (index) => `w${index}`) }),
    () => '"w12"',
  ),
  schema(
    'enum of 300,000 numbers',
    () => ({ enum: times(3e5, (index) => index) }),
    () => '12',
  ),
  schema(
    '40,000 properties',
    () => ({ properties: keyed(4e4, () => NULL) }),
    () => '{"k7":null}',
  ),
  schema(
    '100,000 properties',
    () => ({ properties: keyed(1e5, () => NULL) }),
    () => '{"k7":null}',
  ),
  schema(
    '20,000 required properties',
    () => ({ type: 'object', required: Object.keys(keyed(2e4, () => 0)) }),
    () => '{"k0":1',
  ),
  schema(
    '5,000 properties in any order',
    () => ({ properties: keyed(5000, () => NULL) }),
    () => '{"k7":null,"k2":null}',
    { keyOrder: 'any' },
  ),
  schema('200,000 unknown keywords', () => keyed(2e5, () => 1)),
  schema(
    '80,000 branches',
    () => ({ anyOf: times(8e4, (index) => ({ const: index })) }),
    () => '79999',
  ),
  schema(
    'empty branches after 3 million lines',
    () => '{"anyOf":[' + '\n'.repeat(3e6) + '{"not":{}},'.repeat(200) + '{"const":1}]}',
    () => '1',
  ),
  schema(
    '200,000 branches',
    () => ({ anyOf: times(2e5, (index) => ({ const: index })) }),
    () => '12',
  ),
  schema('20,000 overlapping branches', () => ({ oneOf: times(2e4, (minimum) => ({ minimum })) })),
  schema('100,000 deep', () => nest(1e5, '{"items":', '{}', '}')),
  schema('499 arrays deep', () => nest(498, '{"type":"array","minItems":1,"items":', '{}', '}')),
  schema('499 negations deep', () => nest(498, '{"not":', '{"type":"string"}', '}')),
  schema('249 unions deep', () => nest(249, '{"anyOf":[{"type":"null"},', '{"const":1}', ']}')),
  schema('constant 499 deep', () => `{"const":${nest(498, '[', '1', ']')}}`),
  schema('$ref to itself', () => ({ $ref: '#' })),
  schema('$ref loop through allOf', () => chain(3, () => ({ allOf: [{ $ref: '#' }] }))),
  schema('$ref loop with no way out', () => holding({ $ref: '#' })),
  schema('chain of 90,000 $refs', () => chain(9e4, (next) => next)),
  schema('chain of 20,000 allOfs', () => chain(2e4, (next) => ({ allOf: [next] }))),
  schema('chain of 20,000 objects', () => chain(2e4, holding)),
  schema('$refs that double', () =>
    chain(100, (next) => ({ type: 'array', minItems: 2, prefixItems: [next, next] })),
  ),
  schema('unions that double', () => chain(100, (next) => ({ anyOf: [next, { ...next, minLength: 1 }] }))),
  schema('product of 30 unions', () => ({
    allOf: times(30, (i) => ({ anyOf: [{ required: [`a${i}`] }, { required: [`b${i}`] }] })),
  })),
  schema('product of 30 oneOfs', () => ({
    allOf: times(30, (i) => ({ oneOf: [{ required: [`a${i}`] }, { required: [`b${i}`] }] })),
  })),
  schema('40 dependencies', () => ({ dependentRequired: keyed(40, (index) => [`d${index}`]) })),
  schema('40 overlapping key patterns', () => ({ patternProperties: keyed(40, (minimum) => ({ minimum })) })),
  schema(
    'contains, maxItems a billion',
    () => ({ type: 'array', contains: NULL, maxItems: 1e9 }),
    () => '[1,null]',
  ),
  schema('minContains a million', () => ({ type: 'array', contains: NULL, minContains: 1e6 })),
  schema(
    '1,000 unique items',
    () => ({ type: 'array', uniqueItems: true, minItems: 900, items: { enum: times(1000, (i) => i) } }),
    () => '[1,2,3',
  ),
  schema(
    '100,000 unique items',
    () => ({ type: 'array', uniqueItems: true, minItems: 1e5 }),
    () => JSON.stringify(times(1e5, (index) => index)),
  ),
  schema(
    '100,000 undeclared keys',
    () => ({ type: 'object' }),
    () => JSON.stringify(keyed(1e5, () => null)),
  ),
  schema(
    'unique items in unique items',
    () => ({ type: 'array', uniqueItems: true, items: { $ref: '#' } }),
    () => nest(5000, '[[],', '[[]]', ']'),
  ),
  schema(
    'long unique items that are alike',
    () => ({ type: 'array', uniqueItems: true }),
    () => JSON.stringify(times(3, (last) => [...times(30_000, () => 'a'), last])),
  ),
  schema(
    'unique objects with keys in 20! orders',
    () => ({
      type: 'array',
      uniqueItems: true,
      items: {
        properties: keyed(20, () => NULL),
        minProperties: 19,
        additionalProperties: false,
        type: 'object',
      },
    }),
    () => JSON.stringify(times(2, () => keyed(20, () => null))),
  ),
  schema(
    'counts of counts',
    () => nest(5, '{"type":"array","minItems":1000,"items":', '{}', '}'),
    () => '[[[[[1,2',
  ),
  schema(
    'long string with a pattern',
    () => ({ type: 'string', minLength: 1e8, pattern: '^(ab)*$' }),
    () => '"abab',
  ),
  schema('pattern of 2^40 states', () => ({
    type: 'string',
    pattern: 'a.{40}$',
    not: { pattern: 'a.{39}.$' },
  })),
  schema(
    '2,000 costly patterns',
    () => ({ properties: keyed(2000, (i) => ({ pattern: `(?<=a[ab]{11})c${i}` })) }),
    () => '{}',
  ),
  schema(
    'extreme bounds',
    () => '{"type":"number","minimum":1.2345678912345678e-308,"maximum":1.7976931348623157e308}',
  ),
  schema('bound of a million digits', () => `{"type":"integer","maximum":${'12'.repeat(5e5)}}`),
  schema(
    'exponents of a billion',
    () => '{"type":"number","minimum":1e-1000000000,"multipleOf":1e-999999999}',
  ),
  schema('product of multiples', () => ({
    type: 'integer',
    minimum: 1,
    multipleOf: 19997,
    not: { anyOf: [{ multipleOf: 19993 }, { multipleOf: 19991 }] },
  })),
  schema(
    'keys such as __proto__',
    () =>
      '{"properties":{"__proto__":{"$ref":"#/$defs/constructor"},"toString":{"const":{"__proto__":1}}},"required":["__proto__"],"$defs":{"constructor":{"type":"null"}}}',
  ),
  schema(
    'output 500,000 deep',
    () => ({}),
    () => nest(5e5, '[', '', ']'),
  ),
  schema(
    'indented output 1,000 deep',
    () => ({}),
    () => times(1000, (depth) => `${'  '.repeat(depth)}[\n`).join(''),
    { whitespace: 'indented' },
  ),
  schema('YAML 100,000 deep', () => `items: ${nest(1e5, '[', '', ']')}`),
  schema(
    'YAML 450 blocks deep',
    () => times(450, (depth) => `${' '.repeat(depth)}items:`).join('\n') + ' {}',
  ),
  schema(
    'YAML aliases that double',
    () => `a0: &a0 [1]\n${times(60, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]\n`).join('')}`,
  ),
  schema('YAML of 1.9 million items', () => `examples: [${'1,'.repeat(1.9e6)}]`),
  schema('YAML of 1.9 million bad escapes', () => `title: "${'\\q'.repeat(1.9e6)}"`),
  schema('YAML of 590,000 stray commas', () => `examples: [${','.repeat(5.9e5)}]`),
  schema('YAML of a million faults', () => `a: b\n${'@\n]\n'.repeat(5e5)}`),
];
