import { describe, expect, test } from 'vitest';
import { errorOf } from './ir/testing/refusal.ts';
import { Grammar, Matcher, Vocabulary } from './index.ts';
import { allowedIds, byteLevelVocabulary, utf8 } from './testing/vocabularies.ts';
import { cacheOf } from './vocabulary.ts';

const WORDS = ['ab', 'abc', '((', '<think>', ' '.repeat(64), '😀'];
const PIECES = [...Array.from({ length: 256 }, (_, byte) => [byte]), ...WORDS.map(utf8)];
const { vocabulary, control, ends } = byteLevelVocabulary(PIECES);
const id = (text: string) => (WORDS.includes(text) ? 256 + WORDS.indexOf(text) : text.charCodeAt(0));

function matcherFor(source: string, text = '', tokens = vocabulary) {
  const matcher = new Matcher(Grammar.fromGbnf(source), tokens);
  for (const byte of utf8(text)) expect(matcher.accept(byte)).toBe(true);
  return matcher;
}

const faultOf = (action: () => unknown) => errorOf(action).diagnostics[0];

describe('moving about', () => {
  test('a refused token changes nothing', () => {
    const matcher = matcherFor('root ::= "abc"', 'a');
    for (const token of [id('a'), ends[0], control, -1, 1.5, NaN, vocabulary.size - 1, vocabulary.size]) {
      expect(matcher.accept(token)).toBe(false);
    }
    expect(allowedIds(matcher)).toEqual([id('b')]);
  });

  test('clones, rollback and reset are independent', () => {
    const matcher = matcherFor('root ::= "abc"', 'ab');
    const clone = matcher.clone();
    clone.rollback(1);
    matcher.accept(id('c'));
    expect([allowedIds(clone), allowedIds(matcher)]).toEqual([[id('b')], ends]);
    expect(() => clone.rollback(2)).toThrow(RangeError);
    matcher.reset();
    expect(allowedIds(matcher)).toEqual([id('a'), id('ab'), id('abc')]);
  });

  test('only end tokens follow an end token, until it is rolled back', () => {
    const matcher = matcherFor('root ::= "a"+', 'a');
    expect(matcher.accept(ends[1])).toBe(true);
    expect(allowedIds(matcher)).toEqual(ends);
    matcher.rollback(1);
    expect(allowedIds(matcher)).toEqual([id('a'), ...ends]);
  });

  test('apply bans all else, past the vocabulary too', () => {
    const logits = new Float32Array(vocabulary.size + 100).fill(2);
    matcherFor('root ::= "ab" | "?"').apply(logits);
    const kept = [...logits.keys()].filter((token) => logits[token] !== -Infinity);
    expect(kept).toEqual([id('?'), id('a'), id('ab')]);
    expect(kept.map((token) => logits[token])).toEqual([2, 2, 2]);
  });

  test('a dead end of the vocabulary is a typed error', () => {
    const small = Vocabulary.fromPieces([Uint8Array.of(97), new Uint8Array()], { eog: [1] });
    const matcher = new Matcher(Grammar.fromGbnf('root ::= "ab"'), small);
    matcher.accept(0);
    expect(faultOf(() => matcher.mask()).code).toBe('vocabulary_dead_end');
  });
});

describe('special tokens', () => {
  test('free text allows no control or padding id', () => {
    expect(allowedIds(matcherFor('root ::= .*')).filter((token) => token >= control)).toEqual(ends);
  });

  test('a reference or a literal names a control token', () => {
    expect(allowedIds(matcherFor('root ::= <|control|>'))).toEqual([control]);
    expect(allowedIds(matcherFor('root ::= "x<|control|>y"', 'x'))).toEqual([id('<'), control]);
  });

  test('a spelling takes its whole token and no pieces', () => {
    expect(allowedIds(matcherFor('root ::= <think>'))).toEqual([id('<think>')]);
  });

  test('references that the vocabulary lacks are refused at their place', () => {
    expect(faultOf(() => matcherFor('root ::= "a" |\n <plan>'))).toMatchObject({
      code: 'token_unknown',
      line: 2,
      column: 2,
    });
    expect(faultOf(() => matcherFor('root ::= "a" <[99999999]>')).code).toBe('token_unusable');
    expect(faultOf(() => matcherFor('root ::= "a" <|end|>')).message).toContain('ends generation');
    expect(allowedIds(matcherFor('root ::= "a" <[99999999]> | "b"'))).toEqual([id('b')]);
  });

  test('a negated reference splits a character only where it can be finished', () => {
    expect(allowedIds(matcherFor('root ::= !<think> "."'))).not.toContain(0xc3);
    const matcher = matcherFor('root ::= !<think>* "."');
    expect(matcher.accept(0xed)).toBe(true);
    expect(allowedIds(matcher)).toEqual(Array.from({ length: 32 }, (_, offset) => 0x80 + offset));
    expect([0x80, 0x80, id('.')].map((token) => matcher.accept(token))).toEqual([true, true, true]);
    expect(matcher.isComplete).toBe(true);
  });
});

describe('hard grammars', () => {
  const retained = (tokens: Vocabulary) => cacheOf(tokens).automaton.bytes;

  test.each([
    'root ::= "a" root | "."',
    'root ::= root "a" | "a"',
    'root ::= root root | "a"',
    'root ::= pair | sum | "a"\npair ::= root root\nsum ::= root "+" root',
    'root ::= item root?\nitem ::= "a" | "(" root ")"',
  ])('a long list needs no new states: %s', (source) => {
    const tokens = byteLevelVocabulary(PIECES).vocabulary;
    const matcher = matcherFor(source, 'aaaa', tokens);
    const before = retained(tokens);
    for (let i = 0; i < 1000; i++) matcher.accept(id('a'));
    expect(retained(tokens) - before).toBeLessThan(1000);
  });

  test('the cache stays near its cap, and a matcher outlives eviction', () => {
    const tokens = byteLevelVocabulary(PIECES, 100_000).vocabulary;
    const waiting = matcherFor('root ::= "(" root ")" | "x"', '((x)', tokens);
    for (let i = 0; i < 300; i++) {
      matcherFor(`root ::= "${i}" [a-z]{${i}}`, `${i}`, tokens).mask();
      expect(retained(tokens)).toBeLessThan(150_000);
    }
    expect(cacheOf(tokens).epoch).toBeGreaterThan(1);
    expect(allowedIds(waiting)).toEqual([id(')')]);
  });

  test('a grammar is forgotten once the next starts, and its matchers go on', () => {
    const tokens = byteLevelVocabulary(PIECES).vocabulary;
    const deep = matcherFor('root ::= "(" root ")" | "x"', '('.repeat(500), tokens);
    const withDeep = retained(tokens);
    const other = matcherFor('root ::= "a" root | "."', 'aa', tokens);
    expect(retained(tokens)).toBeLessThan(withDeep / 2);

    expect(allowedIds(deep)).toContain(id('x'));
    const { epoch } = cacheOf(tokens);
    matcherFor('root ::= "x"', '', tokens);
    expect(other.accept(id('.'))).toBe(true);
    // Matchers that run side by side are not made to replay again.
    expect(cacheOf(tokens).epoch).toBe(epoch);
  });

  test('parses that double with each byte of a long token', () => {
    const matcher = matcherFor(
      'root ::= " " root "a" | [ x] root "b" | [ w-z] root "c" | [ -#] root "d" | "."',
    );
    expect(allowedIds(matcher)).toContain(id(' '.repeat(64)));
    expect(allowedIds(matcher)).not.toContain(id('ab'));
  });

  test('counts are never unrolled', () => {
    expect(allowedIds(matcherFor('root ::= (("a"{1000000} "b"?){1000000} "c"){1000000}', 'aaa'))).toEqual([
      id('a'),
    ]);
  });

  test('long chains of rules, rules that double, and deep output', () => {
    const rules = (count: number, body: (next: string) => string) =>
      Array.from({ length: count }, (_, i) => `r${i} ::= ${body(`r${i + 1}`)}\n`).join('') +
      `r${count} ::= "a"\nroot ::= r0`;
    expect(
      allowedIds(
        matcherFor(
          rules(30_000, (next) => `${next} "b"`),
          'a',
        ),
      ),
    ).toEqual([id('b')]);
    expect(
      allowedIds(
        matcherFor(
          rules(2000, (next) => `${next} ${next}`),
          'aaa',
        ),
      ),
    ).toEqual([id('a')]);
    const deep = `${'('.repeat(50_000)}x${')'.repeat(50_000)}`;
    expect(Grammar.fromGbnf('root ::= "(" root ")" | "x"').accepts(deep)).toBe(true);
  });

  test('a count written as a run of options', () => {
    const source = `root ::= ${'[a-z]? '.repeat(5000)}"."`;
    expect(allowedIds(matcherFor(source, 'z'.repeat(4999)))).not.toContain(id('ab'));
    expect(allowedIds(matcherFor(source, 'z'.repeat(4998)))).toContain(id('ab'));
  });

  test('nesting at the limit', () => {
    const source = `root ::= ${'("a" | '.repeat(249)}[b-z]${' "b")*'.repeat(249)}`;
    expect(allowedIds(matcherFor(source, 'ab'))).toContain(id('ab'));
  });
});
