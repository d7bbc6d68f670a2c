import fc from 'fast-check';

const KEYS = ['a', 'b', 'ab', 'x'];
const key = fc.constantFrom(...KEYS);
const scalar = fc.constantFrom(
  null,
  true,
  false,
  0,
  1,
  2,
  3,
  6,
  -1,
  -4,
  0.5,
  1.5,
  -2.25,
  '',
  'a',
  'b',
  'ab',
  'ba',
  'abc',
  'é😀',
  '\n',
);

export const { value: randomValues } = fc.letrec<{ value: unknown }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

const count = fc.nat(3);
const bound = fc.constantFrom(-2, -0.5, 0, 1, 1.5, 3);
const pattern = fc.constantFrom('^a', 'b$', '^.$', '^(ab)*$');
const type = fc.constantFrom('null', 'boolean', 'integer', 'number', 'string', 'array', 'object');
const names = fc.uniqueArray(key, { minLength: 1, maxLength: 2 });

/** Draft 2020-12 schemas with a few keywords at each level. Any of them may refer to the root from inside a member. */
export function randomSchemas(extraKeywords: string[] = []): fc.Arbitrary<object | boolean> {
  const level = (inPlace: fc.Arbitrary<unknown>): fc.Arbitrary<object> => {
    const member = fc.oneof({ weight: 9, arbitrary: inPlace }, fc.constant({ $ref: '#' }));
    const branches = fc.array(inPlace, { minLength: 1, maxLength: 3 });
    const some = (keys: fc.Arbitrary<string>, values: fc.Arbitrary<unknown>) =>
      fc.dictionary(keys, values, { minKeys: 1, maxKeys: 2, noNullPrototype: true });
    const groups: Record<string, fc.Arbitrary<unknown>>[] = [
      { type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })) },
      {
        enum: fc.uniqueArray(randomValues, {
          minLength: 1,
          maxLength: 3,
          selector: (value) => JSON.stringify(value),
        }),
      },
      ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'].map((keyword) => ({
        [keyword]: bound,
      })),
      { multipleOf: fc.constantFrom(2, 3, 0.5, 0.75) },
      ...['Length', 'Items', 'Properties'].flatMap((noun) => [
        { [`min${noun}`]: count },
        { [`max${noun}`]: count },
      ]),
      { pattern },
      { items: member },
      { prefixItems: fc.array(member, { minLength: 1, maxLength: 2 }) },
      { contains: member },
      { contains: member, minContains: count, maxContains: count },
      { items: fc.constant({ enum: [1, 2, 'a', null] }), uniqueItems: fc.constant(true) },
      { uniqueItems: fc.constant(true) },
      { properties: some(key, member) },
      { properties: some(key, member), required: names },
      { properties: some(key, member), additionalProperties: member },
      { required: names },
      { patternProperties: some(pattern, member) },
      { propertyNames: fc.record({ pattern }) },
      { dependentRequired: some(key, names) },
      { dependentSchemas: some(key, inPlace) },
      ...['allOf', 'anyOf', 'oneOf', 'oneOf'].map((keyword) => ({ [keyword]: branches })),
      { not: inPlace },
      { if: inPlace, then: inPlace, else: inPlace },
      ...extraKeywords.flatMap((keyword) => Array(3).fill({ [keyword]: member })),
    ];
    const group = fc.oneof(...groups.map((keywords) => fc.record(keywords)));
    return fc.array(group, { minLength: 1, maxLength: 3 }).map((parts) => Object.assign({}, ...parts));
  };
  const leaf = fc.oneof(fc.boolean(), fc.record({ type }), fc.record({ const: scalar }));
  const inner = fc.oneof(leaf, level(leaf), level(leaf));
  return level(fc.oneof(inner, level(inner)));
}

/** The compact texts of a value, with its keys in every order. */
export function spellings(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [JSON.stringify(value)];
  const join = (parts: string[][]) =>
    parts.reduce(
      (heads, tails, index) =>
        heads.flatMap((head) => tails.map((tail) => head + (index > 0 ? ',' : '') + tail)),
      [''],
    );
  if (Array.isArray(value)) return join(value.map(spellings)).map((items) => `[${items}]`);
  const orders = <Item>(items: Item[]): Item[][] =>
    items.length === 0
      ? [[]]
      : items.flatMap((item, index) => orders(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
  const members = Object.entries(value).map(([name, member]) =>
    spellings(member).map((text) => `"${name}":${text}`),
  );
  return orders(members)
    .flatMap(join)
    .map((text) => `{${text}}`);
}
