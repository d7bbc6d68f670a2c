import { describe, expect, it } from 'vitest';
import { Grammar } from '../../index.ts';
import { checkGbnf, ruleSetOf } from '../../grammar.ts';
import { Builder } from './builder.ts';
import { withinBlocks } from './length-blocks.ts';
import { lower } from './lower.ts';
import { print } from './printer.ts';

const exported = (url: object) =>
  Grammar.fromJsonSchema({
    type: 'object',
    properties: { url },
    required: ['url'],
    additionalProperties: false,
  }).toGbnf();

describe('a length that is too costly to count exactly', () => {
  it("is counted in blocks, so that pydantic's HttpUrl exports", () => {
    const gbnf = exported({ type: 'string', format: 'uri', minLength: 1, maxLength: 2083 });
    expect(gbnf).toMatch(/^# The length of the string at "#\/properties\/url" is counted in blocks/m);
    expect(gbnf.length).toBeLessThan(250_000);
    expect(checkGbnf(gbnf)).toEqual([]);
    const grammar = Grammar.fromGbnf(gbnf);
    const fits = (url: string) => grammar.accepts(JSON.stringify({ url }));
    const site = 'https://u:p@docs.example.com:8080/';
    const valid = [`${site}a%20b?q=1#top`, 'http://[::1]/', 'mailto:a@b.c', site.padEnd(1850, 'a')];
    valid.push(
      'https://example.com/'.padEnd(1950, 'a'),
      'https://example.com:8080/a%20b?s=%2F'.padEnd(1700, 'a'),
    );
    expect(valid.filter((url) => !fits(url))).toEqual([]);
    const long = ['a', '%20', 'a%20', '?a'].map(
      (piece) => site + piece.repeat(Math.ceil((2084 - site.length) / piece.length)),
    );
    expect(['', 'no url', `${site}%2`, `${site}#a#b`, ...long].filter(fits)).toEqual([]);
  });

  it('keeps ordinary host names', () => {
    const grammar = Grammar.fromGbnf(exported({ type: 'string', format: 'hostname' }));
    const hosts = [
      'localhost',
      'mail.eu-west-1.compute.internal.example.com',
      `${'a'.repeat(63)}.org`,
      'a..b',
      'a.'.repeat(127) + 'a',
    ];
    expect(hosts.map((url) => grammar.accepts(JSON.stringify({ url })))).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
  });

  it.each(['a+(-a+)*', '(ab|c)*d?(e|fgh){2,}', '(a{1,90}b)+', 'x(a|%bb)*(#(a|%bb)*)?'])(
    'never passes its bounds in %s',
    (pattern) => {
      const [min, max] = [3, 100];
      const builder = new Builder();
      const counting = { mostStates: Infinity, blocks: 24, longestMixedBlock: 200 };
      const { root } = lower(builder, ruleSetOf(Grammar.fromRegex(pattern)).root, counting);
      const blocks = withinBlocks(builder, root.body, min, max, counting);
      const { shortest, longest } = builder.factsOf(blocks);
      expect(shortest).toBeGreaterThanOrEqual(min);
      expect(longest).toBeLessThanOrEqual(max);
      expect(longest).toBeGreaterThan(max / 2);
      const grammar = Grammar.fromGbnf(print({ name: 'root', body: blocks }));
      for (let seed = 0; seed < 20; seed++)
        expect(grammar.sample({ seed })).toMatch(new RegExp(`^(?:${pattern})$`));
    },
  );
});

it.each([
  [
    { type: 'string', allOf: [{ pattern: 'a[ab]{16}$' }, { pattern: '^[ab]*$' }] },
    /Drop or simplify one of the conditions/,
  ],
  [{ type: 'array', uniqueItems: true, items: { enum: [...'abcdefghijklmnop'] } }, /Drop `uniqueItems`/],
  [{ type: 'array', uniqueItems: true, items: { type: 'string' } }, /short list/],
])('an export that %j makes impossible names the field and the way round', (schema, advice) => {
  expect(() => exported(schema)).toThrow(
    expect.objectContaining({
      message: expect.stringMatching(new RegExp(`#/properties/url[^]*${advice.source}`)),
    }),
  );
});
