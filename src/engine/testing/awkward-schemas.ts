import fc from 'fast-check';

/** Each is something other than itself, or a fault, if YAML has it unquoted. */
const AWKWARD_STRINGS = [
  ...[
    'no',
    'Yes',
    'null',
    '~',
    'TRUE',
    '1.0',
    '0x1F',
    '1e3',
    'e5',
    '.inf',
    '2001-01-01',
    '12:30',
    '',
    ' a',
    'a ',
    'a  b',
  ],
  ...[
    'a: b',
    'a:',
    '# x',
    'a #x',
    '- a',
    '? a',
    '---',
    '...',
    '[a]',
    '{}',
    '&a',
    '*a',
    '!a',
    '|',
    '>',
    '%a',
    '@a',
  ],
  ...['<<', '=', "'", '"', '\\', '/', 'a\nb', '\r', '\t', '\0', '\x1b', '\x7f', '\x85', '\xa0'],
  ...['\u2028', '\ufeff', '\uffff', 'é', '🐴', 'plain words', 'hasOwnProperty'],
];

const text = fc.constantFrom(...AWKWARD_STRINGS);
// The long ones lie on both sides of YAML's limit for a key on one line.
const key = fc.oneof(
  { weight: 20, arbitrary: text },
  fc.constantFrom('k'.repeat(998), 'k'.repeat(1100), '\0'.repeat(200)),
);
const keyed = <T>(values: fc.Arbitrary<T>) =>
  fc.dictionary(key, values, { maxKeys: 3, noNullPrototype: true });

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.constantFrom(null, true, 0, -1.5, 1e21, 1e-7)),
    fc.array(tie('value'), { maxLength: 2 }),
    keyed(tie('value')),
  ),
}));

const leaf = fc.oneof(
  fc.record({ type: fc.constantFrom('string', 'number', 'integer', 'boolean', 'null', ['string', 'null']) }),
  fc.record({ type: fc.constant('string'), minLength: fc.nat(2), maxLength: fc.integer({ min: 2, max: 5 }) }),
  fc.record({
    type: fc.constant('string'),
    pattern: fc.constantFrom(
      '^(no|null|true|on)$',
      '^\\d\\.\\d$',
      '^[a: #-]{1,4}$',
      '^\\s+$',
      '^[\\x7f-\\xa0\\u2028\\ufeff]+$',
    ),
  }),
  fc.record({ const: value }),
  fc.record({ enum: fc.uniqueArray(text, { minLength: 1, maxLength: 4 }) }),
);

export const { schema: awkwardSchemas } = fc.letrec<{ schema: object }>((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3, depthSize: 'large' },
    leaf,
    fc.record({
      type: fc.constant('array'),
      items: tie('schema'),
      minItems: fc.nat(1),
      maxItems: fc.integer({ min: 1, max: 3 }),
    }),
    fc.tuple(keyed(tie('schema')), fc.nat(3)).map(([properties, requiredCount]) => ({
      type: 'object',
      properties,
      required: Object.keys(properties).slice(0, requiredCount),
      additionalProperties: false,
    })),
    // One key of the model's own choice.
    fc.record({
      type: fc.constant('object'),
      additionalProperties: tie('schema'),
      maxProperties: fc.constant(1),
    }),
    fc.record({ anyOf: fc.array(tie('schema'), { minLength: 2, maxLength: 2 }) }),
  ),
}));
