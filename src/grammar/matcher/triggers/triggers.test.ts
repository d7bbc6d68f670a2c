import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Grammar, Matcher, type MatcherOptions, type Trigger } from '../../index.ts';
import { positionOf } from '../../matcher.ts';
import { allowedIds, byteLevelVocabulary, utf8 } from '../../testing/vocabularies.ts';
import { cacheOf } from '../../vocabulary.ts';
import { Lookahead } from '../lookahead/lookahead.ts';
import { Search } from './search.ts';

const words = ['<call>', 'so <call>{', '>{', '>s', '<call>s', '</think>'];
const pieces = [...Array.from({ length: 256 }, (_, byte) => [byte]), ...words.map(utf8)];
const { vocabulary, control, ends } = byteLevelVocabulary(pieces);
const id = (word: string) => 256 + words.indexOf(word);
const word = (value: string): Trigger => ({ type: 'word', value });
const pattern = (value: string): Trigger => ({ type: 'pattern', value });
const CALL = 'root ::= "<call>{" [a-z]* "}"';

function lazy(source: string, trigger: Trigger, options: MatcherOptions = {}) {
  return new Matcher(Grammar.fromGbnf(source), vocabulary, { triggers: [trigger], ...options });
}

/** Texts go in byte by byte. Holds each step to the mask. */
function write(matcher: Matcher, ...parts: (string | number)[]): boolean {
  return parts
    .flatMap((part) => (typeof part === 'string' ? utf8(part) : part))
    .every((token) => {
      const isInMask = (matcher.mask()[token >> 5] & (1 << token)) !== 0;
      expect(matcher.accept(token)).toBe(isInMask);
      return isInMask;
    });
}

const withCode = (code: string, text: string) =>
  expect.objectContaining({
    diagnostics: [expect.objectContaining({ code, message: expect.stringContaining(text) })],
  });

describe('before a trigger fires', () => {
  it('allows any text, end tokens and preserved tokens, but no other control token and no padding', () => {
    const texts = [...pieces.keys()].filter((token) => token !== id('<call>s'));
    expect(allowedIds(lazy(CALL, word('<call>')))).toEqual([...texts, ...ends]);
    for (const preservedTokens of [[control], ['<|control|>', 'plain text']]) {
      const matcher = lazy(CALL, word('<call>'), { preservedTokens });
      expect(allowedIds(matcher)).toEqual([...texts, control, ...ends]);
      expect(write(matcher, control, '<call>{')).toBe(true);
      expect(write(matcher, control)).toBe(false);
    }
  });

  it('may end, and then allows only end tokens', () => {
    const matcher = lazy(CALL, word('<call>'));
    expect(write(matcher, 'no <call', ends[0])).toBe(true);
    expect([matcher.isTriggered, matcher.isComplete, allowedIds(matcher)]).toEqual([false, true, ends]);
  });

  it('forces nothing and needs no room, while after it the lookahead sees the grammar', () => {
    const lookahead = new Lookahead(cacheOf(vocabulary).tokens);
    const matcher = lazy('root ::= "<call>{name}"', word('<call>'));
    const forced = () => Buffer.from(lookahead.forcedText(positionOf(matcher)).bytes).toString();
    write(matcher, 'a <ca');
    expect([forced(), lookahead.isFinished(positionOf(matcher))]).toEqual(['', false]);
    expect(lookahead.fitsByteByByte(positionOf(matcher), 1)).toBe(true);
    write(matcher, 'll>');
    expect([forced(), lookahead.fitsByteByByte(positionOf(matcher), 1)]).toEqual(['{name}', false]);
  });
});

it('holds the grammar from the first token when there is no trigger', () => {
  const matcher = new Matcher(Grammar.fromGbnf(CALL), vocabulary, { triggers: [] });
  expect([matcher.isTriggered, matcher.accept(97)]).toEqual([true, false]);
});

describe('replay', () => {
  it('starts inside a token, and the grammar then holds to the end', () => {
    const matcher = lazy(CALL, word('<call>'));
    expect(write(matcher, 'And ', id('so <call>{'), 'f')).toBe(true);
    expect([matcher.isTriggered, matcher.isComplete]).toEqual([true, false]);
    expect(write(matcher, '}')).toBe(true);
    expect(allowedIds(matcher)).toEqual(ends);
    matcher.reset();
    expect(matcher.isTriggered).toBe(false);
  });

  it('starts at the first group that has text', () => {
    const matcher = lazy('root ::= "{" [0-9]+ "}"', pattern('</think>\\s*(x?)(\\{)'));
    expect(write(matcher, '{free} ', id('</think>'), '\n{1')).toBe(true);
    expect(write(matcher, 'a')).toBe(false);
  });

  it('takes a word as text, whatever its characters', () => {
    const matcher = lazy('root ::= "(é.😀" [0-9]', word('(é.😀'));
    expect([write(matcher, '(éx😀 (é.😁 '), matcher.isTriggered]).toEqual([true, false]);
    expect([write(matcher, '(é.😀'), write(matcher, 'x')]).toEqual([true, false]);
  });

  it.each([
    ['\\p{Lu}{2}', 'Aé Éa 中Ж', 'Ω'],
    ['(?i)é[^a-z]', 'éa Éb É', '😀'],
    ['^.{2}!', 'é😀', '!'],
  ])('matches %s by characters', (source, before, last) => {
    const matcher = lazy('root ::= [^\\x00]+', pattern(source));
    expect([write(matcher, before), matcher.isTriggered]).toEqual([true, false]);
    expect([write(matcher, last), matcher.isTriggered]).toEqual([true, true]);
  });

  it('is not put out of reach by a stray byte', () => {
    const matcher = lazy(CALL, { type: 'pattern_full', value: '[\\s\\S]*?(<call>)[\\s\\S]*' });
    expect([write(matcher, 'a', 0xff, 0xc3, '<call>'), matcher.isTriggered]).toEqual([true, true]);
  });

  it.each<[string, Trigger]>([
    ['root ::= <|control|> "1"', { type: 'token', value: control }],
    ['root ::= "<|control|>1"', { type: 'token', value: '<|control|>' }],
    ['root ::= <|control|> "1"', word('<|control|>')],
    ['root ::= "<|control|>1"', word('<|control|>1')],
  ])('gives %s a whole control token, with %j', (source, trigger) => {
    const matcher = lazy(source, trigger);
    expect(write(matcher, 'free', control, '1')).toBe(true);
    expect([matcher.isTriggered, allowedIds(matcher)]).toEqual([true, ends]);
  });

  it('starts after a marker', () => {
    const matcher = lazy('root ::= [0-9]+', pattern('</think>\\s*(\\S)'));
    expect([write(matcher, 'hm', id('</think>'), '\n'), write(matcher, 'x')]).toEqual([true, false]);
    expect([write(matcher, '42'), matcher.isTriggered, matcher.isComplete]).toEqual([true, true, true]);
  });

  it('goes on after the search has outgrown its cache', () => {
    const forget = vi.spyOn(Search.prototype, 'forget');
    const matcher = lazy('root ::= "10" [01]* "!"', pattern('1[01]{15}!'));
    const digits = Array.from({ length: 700 }, (_, count) => (977 * count).toString(2)).join('');
    expect(utf8(digits).every((token) => matcher.accept(token))).toBe(true);
    expect(forget).toHaveBeenCalled();
    forget.mockRestore();
    for (let end = digits.length; end > 16; end -= 500) {
      expect(write(matcher.clone(), '!')).toBe(!digits.startsWith('11', end - 16));
      matcher.rollback(Math.min(500, end));
    }
  });

  it('fires a token trigger on that token only', () => {
    const matcher = lazy(CALL, { type: 'token', value: '<call>' });
    expect([write(matcher, '<call>x'), matcher.isTriggered]).toEqual([true, false]);
    expect([write(matcher, id('<call>')), write(matcher, 'x')]).toEqual([true, false]);
  });
});

describe('pitfalls', () => {
  it('masks a token that would fire the trigger and then break the grammar', () => {
    const matcher = lazy(CALL, word('<call>'));
    expect(write(matcher, id('<call>s'))).toBe(false);
    expect([write(matcher, 'the <call'), write(matcher, id('>s'))]).toEqual([true, false]);
    expect([write(matcher, id('>{')), matcher.isTriggered]).toEqual([true, true]);
  });

  it.each<Trigger>([
    word('</think>'),
    pattern('</think>\\s*'),
    pattern('<think>(x+)'),
    { type: 'pattern_full', value: '.*?(</think>).*' },
    { type: 'token', value: '</think>' },
  ])('reports a grammar that cannot start with %j', (trigger) => {
    expect(() => lazy('root ::= "<think>" [a-c]* "</think>" [0-9]+', trigger)).toThrow(
      withCode('trigger_mismatch', `\`${trigger.value}\``),
    );
  });

  it('does no more work late in a long reply than early, with 139 triggers', () => {
    const names = Array.from({ length: 139 }, (_, index) => `<function=tool_${index}>`);
    const grammar = Grammar.fromGbnf(`root ::= (${names.map((name) => `"${name}"`).join(' | ')}) "{}"`);
    const matcher = new Matcher(grammar, vocabulary, {
      triggers: [...names.map(word), pattern('(<function=tool_1)[^{]*?[{]')],
    });
    const moves = vi.spyOn(Search.prototype, 'move');
    onTestFinished(() => moves.mockRestore());
    const workOf = (rounds: number) => {
      moves.mockClear();
      write(matcher, 'Maybe <function=tool_12 or not. '.repeat(rounds));
      return moves.mock.calls.length / rounds;
    };
    workOf(3);
    const early = workOf(1);
    workOf(30);
    expect(workOf(1)).toBe(early);
    moves.mockRestore();
    expect([write(matcher, '<function=tool_138>'), write(matcher, ' ')]).toEqual([true, false]);
  });
});

describe('bad options', () => {
  it.each<[Trigger, string, string]>([
    [pattern('<call>('), 'regex_syntax', 'In the trigger `<call>(`'],
    [pattern('(<)\\1'), 'regex_backreference', '`\\1`'],
    [pattern('<call>(?!x)'), 'trigger_unsupported', '`(?!x)`'],
    [pattern('\\b<call>'), 'trigger_unsupported', '`\\b`'],
    [pattern('<{900000000}'), 'limit_triggers', '1,000,000'],
    [{ type: 'token', value: '<call>{' }, 'trigger_token', 'use a `word` trigger'],
    [{ type: 'token', value: 99999 }, 'trigger_token', '99999'],
    [{ type: 'token', value: ends[0] }, 'trigger_token', 'ends generation'],
  ])('refuses %j', (trigger, code, text) => {
    expect(() => lazy(CALL, trigger)).toThrow(withCode(code, text));
  });

  it('refuses a preserved id that is no token', () => {
    expect(() => lazy(CALL, word('<'), { preservedTokens: [-1] })).toThrow(withCode('trigger_token', '-1'));
  });

  it.each([
    [null, 'options'],
    [{ triggers: '<call>' }, '`triggers`'],
    [{ triggers: [null] }, '`triggers[0].type`'],
    [{ triggers: [word('<'), { type: 1, value: '<' }] }, '`triggers[1].type`'],
    [{ triggers: [word('')] }, '`triggers[0].value`'],
    [{ triggers: [{ ...word('<'), atStart: 'yes' }] }, '`triggers[0].atStart`'],
    [{ preservedTokens: [1.5] }, '`preservedTokens`'],
  ])('names the fault in %j', (options, text) => {
    expect(() => new Matcher(Grammar.fromGbnf(CALL), vocabulary, options as MatcherOptions)).toThrow(text);
  });
});
