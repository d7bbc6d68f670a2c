import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { readJsonSchema } from './frontends/json-schema/index.ts';
import { NARROW_OPTIONS } from './frontends/json-schema/options.ts';
import { KEYWORDS } from './frontends/tools/syntaxes/keywords.ts';
import { markedStrings } from './frontends/tools/syntaxes/marked-strings.ts';
import { PARAMETER_TAGS } from './frontends/tools/syntaxes/parameter-tags.ts';
import { grammarOf } from './grammar.ts';
import { Grammar, Matcher, type SchemaOptions } from './index.ts';
import { Lookahead } from './matcher/lookahead/lookahead.ts';
import { positionOf } from './matcher.ts';
import { cacheOf } from './vocabulary.ts';
import { allowedIds, byteLevelVocabulary, utf8 } from './testing/vocabularies.ts';

const runs = { numRuns: Number(process.env.FUZZ_RUNS ?? 25), seed: Number(process.env.FUZZ_SEED ?? 1) };
const timeout = 4000 * runs.numRuns;
const ajv = new Ajv2020({ strict: false });
const set = (items: unknown, more = {}) => ({ type: 'array', uniqueItems: true, items, ...more });
const closed = (properties: object, more = {}) => ({
  type: 'object',
  properties,
  additionalProperties: false,
  ...more,
});

/** Given the type of `items`, ajv skips the other types in `prefixItems`; and an unbounded `contains` can pass on an earlier array. */
const forAjv = (_: string, part: { uniqueItems?: boolean; items?: unknown } | null) =>
  part?.uniqueItems
    ? { ...part, items: { allOf: [part.items] }, ...('contains' in part && { maxContains: 99 }) }
    : part;

const WORDS = [
  '",',
  '","',
  '", "',
  '"]',
  'a"',
  'a","a"',
  '","a',
  '"a"',
  '":',
  '"a":',
  ',"a":',
  '1,',
  '1,1',
  ',1',
  '1]',
];
const MORE_WORDS = [
  '],[',
  '},{"',
  '"}',
  'true',
  'e,t',
  '\n-',
  '\n- a',
  'a\n',
  '- ',
  ', ',
  '.0',
  'e0',
  '1,"',
  '\\u0061',
  ' "',
];
const pieces = [...'abtrueflsn0126.-+\\"{}[]:, \n', ...WORDS, ...MORE_WORDS];
const { vocabulary, ends } = byteLevelVocabulary(pieces.map(utf8));

/** Every text that a grammar with few of them has, or undefined if they are too many. */
function textsOf(grammar: Grammar): string[] | undefined {
  const matcher = new Matcher(grammar, vocabulary);
  const texts: string[] = [];
  const visit = (text: string) => {
    if (matcher.isComplete) texts.push(text);
    for (let id = 0; pieces[id].length === 1 && texts.length < 3000; id++) {
      if (!matcher.accept(id)) continue;
      visit(text + pieces[id]);
      matcher.rollback(1);
    }
  };
  visit('');
  return texts.length < 3000 ? texts : undefined;
}

const choices = fc.noShrink(fc.array(fc.noBias(fc.nat()), { minLength: 150, maxLength: 150 }));

/** Random tokens under the mask, which lean towards an end. The text, if it got there. */
function wander(matcher: Matcher, picks: number[], check: (text: string, allowed: number[]) => void) {
  let text = '';
  for (const pick of picks) {
    const allowed = allowedIds(matcher);
    check(text, allowed);
    const closers = allowed.filter((id) => /["\]},:\n]/.test(pieces[id] ?? ''));
    const pool = closers.length > 0 && pick % 3 > 0 ? closers : allowed;
    const token = pool[(pick >> 2) % pool.length];
    if (ends.includes(token)) return text;
    matcher.accept(token);
    text += pieces[token];
  }
}

describe('over few values', () => {
  const scalars = fc.constantFrom(
    { enum: ['a', 'ab', 'b'] },
    { enum: [1, 10, 'a', null] },
    { const: 'a' },
    { type: 'boolean' },
    { type: 'integer', minimum: 1, maximum: 2 },
  );
  const items = fc.oneof(
    scalars,
    scalars.map((item) => ({ type: 'array', items: item, maxItems: 1 })),
    fc.constant(set({ type: 'boolean' }, { maxItems: 2 })),
    fc.constant(closed({ a: { const: 1 }, b: { enum: ['a', 1] } })),
  );
  const sets = fc
    .record(
      {
        items,
        minItems: fc.nat(3),
        prefixItems: fc.array(scalars, { minLength: 1, maxLength: 2 }),
        contains: scalars,
      },
      { requiredKeys: ['items'] },
    )
    .map((more) => set(more.items, { maxItems: 3, ...more }));
  const schemas = fc.oneof(
    { weight: 4, arbitrary: sets },
    fc
      .tuple(sets, scalars)
      .map(([one, other]) => ({ anyOf: [one, { type: 'array', items: other, maxItems: 2 }] })),
  );

  it('a token is allowed just where it leads to a text that ajv accepts', { timeout }, () => {
    let compared = 0;
    fc.assert(
      fc.property(
        schemas,
        fc.constantFrom('json', 'yaml'),
        fc.array(choices, { minLength: 6, maxLength: 6 }),
        (schema, as, walks) => {
          const options: SchemaOptions = { as, whitespace: 'compact' };
          const loose = JSON.stringify(schema).replaceAll('"uniqueItems":true', '"uniqueItems":false');
          const attempt = (source: string | object) => {
            try {
              return Grammar.fromJsonSchema(source, options);
            } catch (error) {
              expect(error).toMatchObject({ diagnostics: [{ code: 'schema_unsatisfiable' }] });
            }
          };
          const [withRepeats, grammar] = [attempt(loose), attempt(schema)];
          const validate = ajv.compile(JSON.parse(JSON.stringify(schema), forAjv));
          const texts = withRepeats && textsOf(withRepeats)?.filter((text) => validate(parseYaml(text)));
          if (!texts) return;
          compared++;
          expect(grammar ? textsOf(grammar) : []).toEqual(texts);
          if (!grammar) return;
          expect(texts).toContain(grammar.sample({ seed: walks[0][0] }));
          for (const picks of walks) {
            wander(new Matcher(grammar, vocabulary), picks, (text, allowed) => {
              const open = texts.filter((whole) => whole.startsWith(text));
              const expected = pieces.filter((piece) =>
                open.some((whole) => whole.startsWith(piece, text.length)),
              );
              expect(
                allowed.flatMap((id) => pieces[id] ?? []),
                text,
              ).toEqual(expected);
            });
          }
        },
      ),
      runs,
    );
    expect(compared).toBeGreaterThan(runs.numRuns / 2);
  });
});

describe('over any values', () => {
  const items = fc.constantFrom(
    true,
    { type: 'string' },
    { type: 'string', maxLength: 1 },
    { type: 'string', pattern: '^[ab]{1,2}$' },
    { type: 'number' },
    { type: 'integer' },
    { type: 'number', minimum: 0, maximum: 2, multipleOf: 1 },
    set({ enum: [1, 2] }),
    closed({ a: { type: 'boolean' }, b: { type: 'null' } }),
    { type: 'object', additionalProperties: { const: 1 } },
  );
  const keys = fc.constantFrom(true, { pattern: '^[ab]$' }, { maxLength: 1 }, { enum: ['a', 'b', 'ab'] });
  const schemas = fc.oneof(
    fc.tuple(items, fc.nat(3)).map(([item, minItems]) => set(item, { minItems })),
    fc
      .tuple(items, keys, fc.nat(2), fc.constantFrom({}, { a: { const: 1 } }))
      .map(([additionalProperties, propertyNames, minProperties, properties]) => ({
        type: 'object',
        ...{ properties, additionalProperties, propertyNames, minProperties },
      })),
  );
  const layouts = fc.constantFrom<SchemaOptions[]>(
    {},
    { as: 'yaml' },
    { whitespace: 'indented' },
    NARROW_OPTIONS,
  );

  it('masks agree with `accept`, never run out, and lead to what ajv accepts', { timeout }, () => {
    let finished = 0;
    fc.assert(
      fc.property(schemas, layouts, choices, (schema, options, picks) => {
        const grammar = Grammar.fromJsonSchema(schema, options);
        const matcher = new Matcher(grammar, vocabulary);
        const written = wander(matcher, picks, (text, allowed) => {
          const accepted = pieces.filter((_, id) => matcher.clone().accept(id));
          expect(
            allowed.flatMap((id) => pieces[id] ?? []),
            text,
          ).toEqual(accepted);
        });
        if (written !== undefined) finished++;
        for (const text of [written ?? [], grammar.sample({ seed: picks[0] })].flat()) {
          // It refuses a repeated key, which `JSON.parse` does not.
          expect(ajv.validate(schema, parseYaml(text)), text).toBe(true);
          expect(grammar.accepts(text), text).toBe(true);
        }
      }),
      runs,
    );
    expect(finished).toBeGreaterThan(runs.numRuns / 2);
  });

  const any = Grammar.fromJsonSchema({ uniqueItems: true });
  const anyYaml = Grammar.fromJsonSchema({ uniqueItems: true }, { as: 'yaml' });

  it.each([
    ['1', '1.0'],
    ['100', '1e2'],
    ['0.5', '50E-2'],
    ['0', '-0.0'],
    ['0', '1e-999'],
    ['1', '0.99999999999999999999'],
    ['100000000000000000000000', '1e23'],
    ['"a"', '"\\u0061"'],
    ['"😀/\\n"', '"\\uD83D\\ude00\\/\\u000a"'],
    ['{"a":1,"b":[{}]}', '{ "b": [ {} ], "\\u0061": 1e0 }'],
  ])('%s equals %s', (a, b) => {
    expect([a, b].map((item) => any.accepts(`[${item}, null]`))).toEqual([true, true]);
    expect([`[${a}, null, ${b}]`, `[${b},${a}]`].map((text) => any.accepts(text))).toEqual([false, false]);
  });

  it('values that only look alike are different', () => {
    const values = [
      '1',
      '"1"',
      '-1',
      '10',
      'true',
      '"true"',
      'null',
      '""',
      '[]',
      '{}',
      '[[]]',
      '[1,2]',
      '[2,1]',
      '[[1],2]',
    ];
    const objects = [
      '{"a":1,"b":2}',
      '{"a":2,"b":1}',
      '{"a":{"b":1}}',
      '{"a":{},"b":1}',
      '["a",1]',
      '{"a":1}',
    ];
    expect(any.accepts(`[${[...values, ...objects, '9007199254740992', '9007199254740993']}]`)).toBe(true);
  });

  it.each([
    ['- a b\n- "a b"', false],
    ['- "true"\n- true\n- None\n- null', true],
    ['- a: 1\n  b:\n    - x\n- b:\n    - x\n  a: 1.0', false],
    ['- a:\n    b: 1\n  c: 1\n- a:\n    b: 1\n    c: 1', true],
    ['- - - 1\n  - 2\n- - - 1\n    - 2', true],
    ['- - -1\n  - []\n- - -1\n  - []', false],
    ['a: 1\n"a": 2', false],
    ['a:\n  a: 1\nb:\n  a: 1', true],
  ])('in YAML, %j is %s', (text, isValid) => {
    expect(anyYaml.accepts(text)).toBe(isValid);
  });

  it('keeps the keys of each object apart, however they are spelt', () => {
    expect(any.accepts('{"a": {"a": 1, "b": 1}, "b": [{"a": 1}, {"a": 2}]}')).toBe(true);
    expect(any.accepts('{"a": {"b": 1}, "\\u0061": 1}')).toBe(false);
  });
});

describe.each([
  ['keywords', KEYWORDS, '(a=[1], "a"=[2])', '(a=[True, true])'],
  [
    'marked strings',
    markedStrings('<|control|>'),
    '{1:[1],<|control|>1<|control|>:[2]}',
    '{a:[{1:1},{1:1.0}]}',
  ],
  [
    'tags',
    PARAMETER_TAGS,
    '<parameter=a>\n[]\n</parameter>\n'.repeat(2),
    '<parameter=a>\n[1, 1e0]\n</parameter>\n',
  ],
])('arguments as %s', (_, syntax, ...repeats) => {
  const schema = { type: 'object', additionalProperties: set(true) };
  const { ruleSet, diagnostics } = readJsonSchema(schema, NARROW_OPTIONS, { layout: syntax.layout });
  const grammar = grammarOf(ruleSet, diagnostics);

  it('refuses other spellings of a key or an item', () => {
    expect(repeats.filter((text) => grammar.accepts(text))).toEqual([]);
  });

  it('agrees with ajv', () => {
    const scalar = fc.constantFrom(1, 10, '1', 'a', 'a<', 'a,b', '', true, 'true', null);
    const item = fc.oneof(
      scalar,
      fc.array(scalar, { maxLength: 1 }),
      fc.dictionary(fc.constantFrom('a', '1', ' '), scalar),
    );
    fc.assert(
      fc.property(fc.array(item, { maxLength: 6 }), (a) => {
        const value = JSON.parse(JSON.stringify({ a, b: a }));
        expect(grammar.accepts(syntax.write(value))).toBe(ajv.validate(schema, value));
      }),
      { ...runs, numRuns: 3 * runs.numRuns },
    );
  });
});

it('keeps a control token from closing a repeat', () => {
  const { vocabulary: bytes, control } = byteLevelVocabulary(
    Array.from({ length: 128 }, (_, byte) => [byte]),
  );
  const { layout } = markedStrings('<|control|>');
  const { ruleSet, diagnostics } = readJsonSchema(set({ type: 'string' }), NARROW_OPTIONS, { layout });
  const matcher = new Matcher(grammarOf(ruleSet, diagnostics), bytes);
  const [open, a, comma] = utf8('[a,');
  expect([open, control, a, control, comma, control, a].every((token) => matcher.accept(token))).toBe(true);
  expect(allowedIds(matcher)).not.toContain(control);
  matcher.accept(a);
  expect(allowedIds(matcher)).toContain(control);
});

it('allows no comma once the values have run out, even if no double holds them', () => {
  const matcher = new Matcher(
    Grammar.fromJsonSchema(set({ enum: [2n * 10n ** 20n + 1n, 2n * 10n ** 20n + 2n] })),
    vocabulary,
  );
  for (const char of '[200000000000000000001,200000000000000000002')
    expect(matcher.accept(pieces.indexOf(char))).toBe(true);
  expect(allowedIds(matcher).map((id) => pieces[id])).not.toContain(',');
});

it('forces the last value, and the end after it', () => {
  const matcher = new Matcher(
    Grammar.fromJsonSchema(set({ enum: ['aa', 'bb'] }), { whitespace: 'compact' }),
    vocabulary,
  );
  for (const char of '["aa",') matcher.accept(pieces.indexOf(char));
  const { bytes } = new Lookahead(cacheOf(vocabulary).tokens).forcedText(positionOf(matcher));
  expect(new TextDecoder().decode(bytes)).toBe('"bb"]');
});

it('samples every one of few values, and many of endless ones', () => {
  const names = Array.from({ length: 40 }, (_, index) => `name ${index}`);
  for (const item of [
    { enum: names },
    { type: 'integer', minimum: 1, maximum: 40 },
    { type: 'string' },
    { type: 'object' },
  ]) {
    const schema = set(item, { minItems: 40 });
    expect(ajv.validate(schema, JSON.parse(Grammar.fromJsonSchema(schema).sample({ seed: 1 })))).toBe(true);
  }
});

it.each([
  [closed({ tags: set({ type: 'string' }) }), {}, '/properties/tags/uniqueItems'],
  [{ type: 'object', minProperties: 2 }, {}, '/minProperties'],
  [
    { type: 'object', additionalProperties: { type: 'null' } },
    { as: 'yaml' } as const,
    '/additionalProperties',
  ],
])('refuses to export %j, with the cause', (schema, options, pointer) => {
  expect(() => Grammar.fromJsonSchema(schema, options).toGbnf()).toThrow(
    expect.objectContaining({
      diagnostics: [expect.objectContaining({ code: 'export_needs_memory', pointer })],
    }),
  );
});
