import { expect, it } from 'vitest';
import { z } from 'zod';
import { patternInWords } from './outline/pattern-words.ts';
import { showSchema } from './show-schema.ts';
import { describeTools } from './show-tools.ts';

const noteOn = (schema, options = {}, fits?) =>
  showSchema([{ role: 'user', content: '' }], schema, options, { fits })[0].content;

/** The lines for one field, beside another. */
const linesOn = (field, rest = {}) =>
  noteOn({ properties: { x: field, z: {} }, required: ['x', 'z'], ...rest })
    .split('\n')
    .slice(1, -1)
    .join('\n');

it("lists nested fields with their descriptions, and without zod's boilerplate", () => {
  const schema = z.object({
    email: z.email().describe('Where to write'),
    born: z.iso.date().nullable(),
    code: z.string().startsWith('AB'),
    counts: z.record(z.string(), z.int()),
    pets: z.array(z.object({ kind: z.enum(['cat', 'dog']), age: z.int().min(0).optional() })),
  });
  expect(noteOn(z.toJSONSchema(schema), { as: 'yaml' }).split('\n')).toEqual([
    'Answer in YAML, with these fields:',
    '- email (string, an email address): Where to write',
    '- born (string or null, a date as YYYY-MM-DD)',
    '- code (string, starting with "AB")',
    '- counts (object)',
    '  - the value of each key (integer)',
    '  - each key (string)',
    '- pets (array, each item object)',
    '  - kind ("cat" or "dog")',
    '  - age (integer, at least 0, optional)',
  ]);
});

it.each([
  [
    { exclusiveMinimum: 0, maximum: 5, exclusiveMaximum: true, multipleOf: 0.5 },
    '- x (more than 0, less than 5, a multiple of 0.5)',
  ],
  [
    { minLength: 1, maxLength: 9, default: 'a', 'x-private': { a: 1 } },
    '- x (at least 1 character, at most 9 characters, by default "a")',
  ],
  [{ anyOf: [{ type: 'string' }, { type: 'integer' }], title: 'X' }, '- x (string or integer)'],
  [{ const: { a: [1, 2] } }, '- x (an object with a set to a list of 1 and 2)'],
  [{ enum: [12345678901234567890n, null] }, '- x (12345678901234567890 or null)'],
  [
    {
      oneOf: [
        { const: 'A', title: 'Animals' },
        { const: 'B', description: 'Boats' },
      ],
    },
    '- x ("A" or "B")\n  - "A": Animals\n  - "B": Boats',
  ],
  [
    { anyOf: [{ description: 'First' }, { minimum: 1 }] },
    '- x (one of these options)\n  - option 1: First\n  - option 2 (at least 1)',
  ],
  [{ allOf: [{ properties: { a: { type: 'string' } } }, { required: ['a'] }] }, '- x\n  - a (string)'],
  [
    { prefixItems: [{ type: 'string' }], items: { type: 'null' }, uniqueItems: true },
    '- x (no item twice)\n  - item 1 (string)\n  - each further item (null)',
  ],
  [{ contains: { const: 1 }, minContains: 2 }, '- x\n  - at least 2 of the items (1)'],
  [
    { patternProperties: { '^x-': { type: 'string' } } },
    '- x\n  - the value of a key starting with "x-" (string)',
  ],
  [
    { if: { minimum: 1 }, then: { maximum: 2 }, not: { const: 0 } },
    '- x\n  - it must not be (0)\n  - if it is (at least 1)\n  - then it is also (at most 2)',
  ],
  [{ dependentRequired: { a: ['b', 'c'] } }, '- x (a needs b and c)'],
  [{ pattern: '^(?!a)(?:\\d{2}|b+)*$' }, '- x (in a fixed format)'],
])('puts schema %# in words', (field, lines) => {
  expect(linesOn(field)).toBe(lines);
});

it.each([
  ['^[A-Z]{3}-\\d{4}$', 'made of 3 capital letters, then "-", then 4 digits'],
  ['^[a-f0-9_]+$', 'made of 1 or more characters from "a" to "f" or digits or "_"'],
  ['\\.(png|jpg)$', 'ending with ".", then "png" or "jpg"'],
  ['^\\p{L}+$', undefined],
  ['(?P<a>b)', undefined],
  ['^a|b$', undefined],
])('puts the pattern %s in words', (pattern, words) => {
  expect(patternInWords(pattern)).toBe(words);
});

it('follows references, and names a recursive one', () => {
  const node = { description: 'A node', properties: { next: { $ref: '#/$defs/node' } } };
  expect(linesOn({ $ref: '#/$defs/node' }, { $defs: { node } })).toBe(
    '- x: A node\n  - next (of the same form as x, optional)',
  );
  const documents = { 'urn:age': { type: 'integer' } };
  expect(noteOn({ $ref: 'urn:age' }, { documents })).toBe('Answer in JSON, with one value (integer)');
});

it('lists the whole answers where the answer is one label', () => {
  const queue = {
    description: 'The team',
    oneOf: [{ const: 'A', description: 'parcels' }, { const: 'LostKeys' }],
  };
  expect(noteOn({ properties: { queue }, required: ['queue'] }).split('\n')).toEqual([
    'The team',
    'Answer in JSON.',
    'If the message is about "parcels", answer {"queue": "A"}',
    'For lost keys: {"queue": "LostKeys"}',
  ]);
});

it('gives a few examples of a huge enum', () => {
  const names = Array.from({ length: 3000 }, (_, index) => `n${index}`);
  expect(linesOn({ enum: names })).toBe('- x (one of 3000 fixed values, such as "n0" or "n1000" or "n2000")');
});

it.each([10, 300, 3000])('says less where there is room for only %i characters', (room) => {
  // Written out, its references would make 4 to the power of 30 lines.
  const level = (_, index) => {
    const next = { $ref: `#/$defs/${index + 1}`, description: 'word '.repeat(100) };
    return index < 30 ? { properties: { a: next, b: next, c: next, d: next } } : {};
  };
  const note = noteOn(
    { $ref: '#/$defs/0', $defs: { ...Array.from({ length: 31 }, level) } },
    {},
    (text) => text.length <= room,
  );
  expect(note.length).toBeLessThanOrEqual(Math.max(room, 'Answer in JSON.'.length));
  expect(note.includes('\n- d')).toBe(room > 10);
});

it.each([true, {}, { type: 'object' }])('names only the syntax for %j', (schema) => {
  expect(noteOn(schema)).toBe('Answer in JSON.');
});

it("follows the caller's system message, so that it stays cached from prompt to prompt", () => {
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Hi' },
  ] as const;
  expect(showSchema(messages, true, {})).toEqual([
    { role: 'system', content: 'Be brief.\n\nAnswer in JSON.' },
    messages[1],
  ]);
});

it('describes tools in the same words, and always names them', () => {
  const parameters =
    '{"properties": {"city": {"type": "string", "description": "Its name"}}, "required": ["city"]}';
  const tools = [{ name: 'weather', description: 'The forecast.', parameters }, { name: 'time' }];
  expect(describeTools(tools)).toBe('weather: The forecast.\n- city (string): Its name\n\ntime');
  expect(describeTools(tools, () => false)).toBe('weather\n\ntime');
});
