import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { randomSchemas } from '../frontends/json-schema/testing/random-schemas.ts';
import { Grammar, GrammarError, Matcher } from '../index.ts';
import { allowedIds, byteLevelVocabulary, utf8 } from '../testing/vocabularies.ts';

// Masks of strings, counts and loops are patched from others and skip most of the trie. Accepting a
// token takes none of those shortcuts, and other tests hold it to outside judges.

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 100), seed: Number(process.env.FUZZ_SEED ?? 1) };
const timeout = 1000 * options.numRuns;

const UNITS = [...'aaabbx  ""\\nu0-,:{}[]1.\né😀\u00a0\u2028\u2010', '\\"', '\\u00', '":', '", "', '\\ud83d'];
const words = fc.sample(
  fc.noBias(fc.string({ unit: fc.constantFrom(...UNITS), minLength: 2, maxLength: 4 })),
  { numRuns: 500, seed: 1 },
);
const loops = fc.sample(fc.noBias(fc.stringMatching(/^"?[abé]{2,9}(\u3000a|\u2028|"|",| a|\n)?$/)), {
  numRuns: 200,
  seed: 1,
});
const pieces = [
  ...Array.from({ length: 256 }, (_, byte) => [byte]),
  ...[...words, ...loops].map(utf8),
  ...words.map((word) => utf8(word).slice(0, -1)),
  ...words.map((word) => utf8(word).slice(1)),
];
const PIECES = [...new Map(pieces.map((piece) => [`${piece}`, piece])).values()];

const count = fc.nat(11);
const pattern = fc.constantFrom(
  '^[ab]+$',
  'ab',
  'x$',
  '^.{2,8}$',
  '^(a{1,6} ?){1,7}$',
  '^[^x]*$',
  '^\\S+ b',
  '^.*$',
  '^(?!ab)',
  '^a*(bbbbb)?$',
);
const strings = fc.record(
  { type: fc.constant('string'), minLength: fc.nat(4), maxLength: count, pattern },
  { requiredKeys: ['type'] },
);
const objects = fc.record(
  {
    type: fc.constant('object'),
    properties: fc.dictionary(fc.constantFrom('', 'a', 'ab', 'aa', '"', 'é'), strings, {
      noNullPrototype: true,
    }),
    propertyNames: strings,
    additionalProperties: strings,
  },
  { requiredKeys: ['type', 'properties'] },
);
const schemas = fc.oneof(
  strings,
  objects,
  randomSchemas(),
  fc.record({ anyOf: fc.array(strings, { minLength: 2, maxLength: 2 }) }),
);
const counted = fc.tuple(
  fc.constantFrom('[ab]', '[^"]', '.', '("a" | "b" " "?)', '([ab]+ " ")', '" "'),
  fc.nat(3),
  count,
);
const sources = fc
  .array(
    fc.oneof(
      counted.map(([item, min, more]) => `${item}{${min},${min + more}}`),
      fc.constantFrom('"\\""', '[abé]*', '[^\\n]+', '"x"?'),
    ),
    { minLength: 1, maxLength: 4 },
  )
  .map((items) => `root ::= ${items.join(' ')}`);

const keys = fc.uniqueArray(fc.stringMatching(/^[abx0 ]{1,3}$/), { minLength: 8, maxLength: 30 });
const wideMenus = fc.oneof(
  keys.map((names) => () => {
    const properties = Object.fromEntries(names.map((name) => [name, { enum: [0, 'a'] }]));
    const schema = { type: 'object', properties, additionalProperties: false };
    return Grammar.fromJsonSchema(schema, { whitespace: 'compact' });
  }),
  keys.map((names) => () => {
    const rules = names.map((name, index) => `r${index} ::= "${name}" [ab:]? r${index + 1} | r${index + 1}`);
    return Grammar.fromGbnf(['root ::= r0+', ...rules, `r${names.length} ::= ","`].join('\n'));
  }),
);

describe.each([
  ['a large cache', undefined],
  ['a cache that is often evicted', 200_000],
])('masks allow exactly what is accepted, with %s', (_, cacheBytes) => {
  const { vocabulary, ends } = byteLevelVocabulary(PIECES, cacheBytes);
  const judge = byteLevelVocabulary(PIECES).vocabulary;
  const everyId = Array.from({ length: vocabulary.size }, (_, id) => id);

  function compare(grammars: fc.Arbitrary<() => Grammar>) {
    let compared = 0;
    fc.assert(
      fc.property(
        grammars,
        fc.array(fc.noBias(fc.nat()), { minLength: 8, maxLength: 8 }),
        (compile, choices) => {
          let grammar: Grammar;
          try {
            grammar = compile();
          } catch (error) {
            return void expect(error).toBeInstanceOf(GrammarError);
          }
          const [matcher, witness] = [new Matcher(grammar, vocabulary), new Matcher(grammar, judge)];
          for (const choice of choices) {
            const accepted = everyId.filter((id) => witness.accept(id) && (witness.rollback(1), true));
            expect(allowedIds(matcher)).toEqual(accepted);
            compared++;
            const texts = accepted.filter((id) => !ends.includes(id));
            const usual = texts.filter((id) => id >= 256 || '"{ab:'.includes(String.fromCharCode(id)));
            const pool = usual.length > 0 ? usual : texts;
            if (pool.length === 0) return;
            for (const each of [matcher, witness]) each.accept(pool[choice % pool.length]);
          }
        },
      ),
      options,
    );
    expect(compared).toBeGreaterThan(3 * options.numRuns);
  }

  test('for schemas', { timeout }, () =>
    compare(schemas.map((schema) => () => Grammar.fromJsonSchema(schema))),
  );
  test('for many optional keys', { timeout }, () => compare(wideMenus));
  test('for counted GBNF', { timeout }, () =>
    compare(sources.map((source) => () => Grammar.fromGbnf(source))),
  );
});
