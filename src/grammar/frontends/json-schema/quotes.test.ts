import { describe, expect, it } from 'vitest';
import { Grammar, Matcher, Vocabulary } from '../../index.ts';
import { cacheOf } from '../../vocabulary.ts';
import { quoteFinder } from './quoted-places.ts';

const quote = (more = {}) => ({ type: 'string', 'x-quote': true, ...more });
const needing = (value) => ({ type: 'object', properties: { k: value }, required: ['k'] });
const tool = (name, value) => ({ type: 'function', function: { name, parameters: needing(value) } }) as const;
const bytes = (text: string) => new TextEncoder().encode(text);
const byteVocabulary = () =>
  Vocabulary.fromPieces([...Array.from({ length: 256 }, (_, byte) => Uint8Array.of(byte)), bytes('END')], {
    eog: [256],
  });

function spansOf(source: string): string[] {
  const chars = [...source];
  return [...new Set(chars.flatMap((_, from) => chars.map((_, to) => chars.slice(from, to + 1).join(''))))];
}

describe('x-quote', () => {
  const SOURCE = 'abcab 12"a\\b\r\n😀😁 345 cab';
  const CONDITIONS: [object, (span: string) => boolean][] = [
    [{}, () => true],
    [{ minLength: 3, maxLength: 5 }, (span) => [...span].length >= 3 && [...span].length <= 5],
    [{ pattern: '^\\d+$' }, (span) => /^\d+$/.test(span)],
    [{ pattern: '\\d{3}' }, (span) => /\d{3}/.test(span)],
    [{ pattern: '\\d{2}', maxLength: 6 }, (span) => /\d{2}/.test(span) && [...span].length <= 6],
    [{ enum: ['cab', 'cabs', ''] }, (span) => span === 'cab'],
    [{ not: { pattern: 'c' } }, (span) => !span.includes('c')],
  ];

  it.each(CONDITIONS)('with %j allows just the starts of the spans that fit', (more, fits) => {
    const grammar = Grammar.fromJsonSchema(quote(more), { source: SOURCE });
    const valid = spansOf(SOURCE).filter((span) => span !== '' && fits(span));
    const vocabulary = byteVocabulary();
    for (const text of spansOf(`${SOURCE}s ab😀`)) {
      const json = JSON.stringify(text);
      expect(grammar.accepts(json), json).toBe(valid.includes(text));
      const matcher = new Matcher(grammar, vocabulary);
      const isStart = bytes(json.slice(0, -1)).every((byte) => matcher.accept(byte));
      expect(isStart, json).toBe(valid.some((span) => span.startsWith(text)));
    }
  });

  it('allows no escape of a character that leads nowhere', () => {
    const matcher = new Matcher(
      Grammar.fromJsonSchema(quote({ minLength: 3 }), { source: 'ab1' }),
      byteVocabulary(),
    );
    bytes('"\\u00').forEach((byte) => matcher.accept(byte));
    const digits = [...bytes('0123456789')].filter((byte) => matcher.mask()[byte >> 5] & (1 << byte));
    expect(String.fromCharCode(...digits)).toBe('6');
  });

  it('holds YAML, arguments, samples and GBNF to the source', () => {
    const options = { source: 'to Oslo: true' };
    const yaml = Grammar.fromJsonSchema(needing(quote()), { ...options, as: 'yaml' });
    const texts = ['k: Oslo', 'k: "Oslo: true"', 'k: "true"', 'k: true', 'k: Rome'];
    expect(texts.map((text) => yaml.accepts(text))).toEqual([true, true, true, false, false]);

    const grammar = Grammar.fromJsonSchema(quote({ minLength: 4 }), options);
    expect(options.source).toContain(JSON.parse(grammar.sample({ seed: 1 })));
    const exported = Grammar.fromGbnf(grammar.toGbnf());
    expect(['"Oslo"', '"Rome"', '"to"'].map((text) => exported.accepts(text))).toEqual([true, false, false]);

    const calls = Grammar.fromTools([tool('go', quote())], { ...options, format: 'json' });
    const call = (k: string) => JSON.stringify({ name: 'go', arguments: { k } });
    expect([calls.accepts(call('Oslo')), calls.accepts(call('Rome'))]).toEqual([true, false]);
  });

  it.each([
    [quote(), undefined, /`x-quote` at #\/properties\/k\/x-quote cannot be enforced: there is no text/],
    [{ type: 'array', 'x-quote': true }, 'a', /only a string can be a quote/],
    [quote({ 'x-quote': 'yes' }), 'a', /must be true or false/],
    [quote(), '', /`k` at #\/properties\/k needs a quote, and no span of the source fits it/],
    [quote({ format: 'email' }), 'no address', /no span of the source fits it/],
    [quote({ minLength: 2, maxLength: 1 }), 'abc', /allows no value|allows none/],
    [quote(), 'a'.repeat(200_001), /over the limit of 200,000/],
  ])('refuses %j with its cause', (value, source, message) => {
    expect(() => Grammar.fromJsonSchema(needing(value), { source })).toThrow(message);
  });

  it('leaves out a tool that the source has no quote for, unless none is left', () => {
    const [order, city] = [tool('order', quote({ pattern: '^\\d+$' })), tool('city', quote())];
    const options = { source: 'Oslo', format: 'json' } as const;
    const grammar = Grammar.fromTools([order, city], options);
    expect(grammar.diagnostics).toMatchObject([{ severity: 'warning', code: 'quote_unsatisfiable' }]);
    expect(grammar.sample()).toContain('city');
    expect(() => Grammar.fromTools([order], options)).toThrow(/Tool `order`: .* no span/);
  });

  it('keeps the masks of sources apart, and does not keep them all', () => {
    const vocabulary = byteVocabulary();
    const sizes = Array.from({ length: 100 }, (_, index) => {
      const source = `${index}`.padStart(3, '0');
      const matcher = new Matcher(Grammar.fromJsonSchema(quote({ minLength: 3 }), { source }), vocabulary);
      expect(bytes(`"${source}"`).every((byte) => matcher.mask() && matcher.accept(byte))).toBe(true);
      return cacheOf(vocabulary).automaton.bytes;
    });
    expect(Math.max(...sizes)).toBeLessThan(1.5 * Math.max(...sizes.slice(0, 20)));
  });

  it('is found by a pointer through references, alternatives and items', () => {
    const list = { type: 'array', prefixItems: [{}], items: { $ref: '#/$defs/q' } };
    const isQuote = quoteFinder({
      properties: { plain: {}, list: { anyOf: [list, { type: 'null' }] } },
      additionalProperties: quote(),
      $defs: { q: quote() },
    });
    expect(['/plain', '/list/0', '/list/1', '/other'].map(isQuote)).toEqual([false, false, true, true]);
  });
});
