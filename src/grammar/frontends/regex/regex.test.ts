import { describe, expect, it } from 'vitest';
import { Grammar, Matcher, Vocabulary } from '../../index.ts';
import { ANY_TEXT, anyOf, choice, literal, repeat, sequence } from '../../ir/build.ts';
import { LIMITS } from '../../ir/limits.ts';
import { attempt } from '../../ir/testing/refusal.ts';
import { CODES } from './findings.ts';
import { readRegex } from './index.ts';

const diagnosticsOf = (pattern) => attempt(() => Grammar.fromRegex(pattern)).diagnostics;

describe('syntax', () => {
  it.each(
    [
      ['(?P<year>\\d{4})-(?<month>\\d\\d)', ['2024-05'], ['24-05']],
      ['(?m)\\Aa$\\n^b\\Z', ['a\nb'], ['ab', 'a\nb\n']],
      ['(?m)a\\Z\\n|b', ['b'], ['a\n']],
      ['(?<n>a)|(?<n>b)c', ['a', 'bc'], ['b']],
      ['(?i)(?s)a.', ['A\n'], ['b\n']],
      ['a(?i:b(?-i:c))', ['aBc'], ['ABc', 'aBC']],
      ['a\\-b\\_[\\w-.]{]', ['a-b_-{]', 'a-b_.{]'], ['a-b_,{]']],
      ['[\\p{L}\\_]\\-.', ['é-😀', '_-x'], ['{-x']],
      ['[😀-😎\\_]\\😀{2}', ['😃😀😀'], ['😐😀😀', '\uffff😀😀']],
      ['\\ud83d\\ude00\\u{1F600}[\\u{61}-c]', ['😀😀b'], ['😀😀d']],
      ['(?<𝒜>\\p{Script=Greek})\\P{L}', ['λ1'], ['l1', 'λλ']],
      ['[(?P<]\\\\Z', ['P\\Z'], ['P\\']],
      ['(?=.*\\d)(?!.*  ).{8,1000000}', ['password1'], ['password', 'pass  word1', 'pass1']],
      ['((?<!a)a|(?<=a(?=bc))b|c)+', ['abc', 'aca'], ['ab', 'aa', 'cbc']],
      ['[]a]+[^]b]', [']ac'], ['a]', 'ab']],
      ['[^]*[a]', ['\n]a'], ['b']],
      ['a{,2}b{,}', ['', 'aabbb'], ['aaa', 'a{,2}b{,}']],
      ['\\p{Han}\\pL\\p{greek}\\p{sc!=Latin}\\p{IsUpper}', ['山éλ1A'], ['aéλ1A', '山éλaA']],
      ['\\a\\x{41}\\U0001F600[\\x{61}-\\U{63}]\\101\\cJ', ['\x07A😀bA\n'], ['aA😀bA\n']],
      ['(?x) \\d + # a count (\n \\  [x]\\# \\w $ ', ['12 x#a'], ['12x#a']],
      ['\\d(?#one [ digit)\\w', ['1a'], ['1']],
      ['^(a(?i)b|c)d(?s).', ['aBd\n', 'Cd\n'], ['Abd\n', 'cD\n']],
      ['[[a]\\_[\\<]', ['[_<'], ['b_<']],
      [new RegExp('\\A\\p{L}'), ['Ap{L}'], ['é']],
      [/ǆσ/dgiy, ['ǅς', 'ǄΣ'], ['dσ']],
      [/😀.*/, ['😀', '😀a😎'], ['😎']],
      [/(?!a).{2}/, ['😀', 'bb'], ['😀😀', 'ab']],
    ].map(([pattern, accept, reject]) => ({ pattern, accept, reject })),
  )('reads $pattern', ({ pattern, accept, reject }) => {
    const grammar = Grammar.fromRegex(pattern);
    expect([...accept, ...reject].filter((text) => grammar.accepts(text))).toEqual(accept);
  });

  it('folds case as the host does, for every cased character', () => {
    const cased = Array.from({ length: 0x1f000 }, (_, i) => String.fromCodePoint(i)).filter(
      (char) => char.toLowerCase() !== char || char.toUpperCase() !== char,
    );
    for (const regex of [/[a-z]/i, /[a-z]/iu, /[^ß-ǿ]/i, /[ß-ǿ]/iu, /\p{Lt}|[𐐀-𐐧]/iu, /[\u0390\u1e9e]/iu]) {
      const [grammar, whole] = [Grammar.fromRegex(regex), new RegExp(`^(?:${regex.source})$`, regex.flags)];
      expect(cased.filter((char) => grammar.accepts(char) !== whole.test(char))).toEqual([]);
    }
  });
});

describe('expressions', () => {
  const anywhere = (source) => readRegex(source, { flags: 'u', match: 'anywhere' }).expression;

  it('are plain, with counters, where anchors are the only assertions', () => {
    expect(anywhere('^id-[a-f]{2,900000}$')).toEqual(sequence(['id-', repeat(anyOf('a-f'), 2, 900000)]));
    expect(anywhere('(^yes$|(^no$))')).toEqual(choice([literal('yes'), literal('no')]));
    expect(anywhere('^x-')).toEqual(sequence(['x-', ANY_TEXT]));
    expect(anywhere('.*')).toBe(ANY_TEXT);
  });

  it('have a key for each pattern, flags and mode when they are machines', () => {
    const keys = ['\\ba', '\\bb'].flatMap((source) =>
      ['u', 'iu'].flatMap((flags) =>
        ['whole', 'anywhere'].map((match) => readRegex(source, { flags, match }).expression.key),
      ),
    );
    expect(new Set(keys).size).toBe(8);
  });

  it('mask out a token that a later lookbehind would refuse', () => {
    const pieces = ['a', '-', 'a-', '--', '</s>'].map((piece) => new TextEncoder().encode(piece));
    const matcher = new Matcher(
      Grammar.fromRegex('[a-]{1,2}(?<!-)'),
      Vocabulary.fromPieces(pieces, { eog: [4] }),
    );
    expect(matcher.mask()[0]).toBe(0b00011);
    matcher.accept(1);
    expect(matcher.mask()[0]).toBe(0b00001);
  });
});

describe('diagnostics', () => {
  const cases = [
    ['regex_not_text', null, ''],
    ['regex_syntax', '(?i)\\p{L}a)', ')'],
    ['regex_syntax', '[😎-😀]', '😎-😀'],
    ['regex_syntax', '\\u{110000}', '\\u{110000}'],
    ['regex_flag', new RegExp('a', 'v'), ''],
    ['regex_flag', '(?L)a', '(?L)'],
    ['regex_flag', 'a(?x:b)', '(?x:'],
    ['regex_backreference', '(😀)\\1', '\\1'],
    ['regex_backreference', '(?P<q>a)\\k<q>', '\\k<q>'],
    ['regex_backreference', '(?P<q>a)(?P=q)', '(?P=q)'],
    ['regex_property', 'a[\\p{Klingon}]', '\\p{Klingon}'],
    ['regex_matches_nothing', 'a^b', 'a^b'],
    ['regex_matches_nothing', '(?=a)b', '(?=a)b'],
    ['regex_matches_nothing', 'a\\bb', 'a\\bb'],
    ['regex_foreign_syntax', new RegExp('a\\h'), '\\h'],
    ['regex_foreign_syntax', new RegExp('a{,5}'), '{,5}'],
    ['regex_foreign_syntax', /[[:alpha:]]/, '[:alpha:]'],
    ['regex_backreference', 'a\\1', '\\1'],
    ['regex_backreference', 'a\\k<q>', '\\k<q>'],
    ['regex_dialect', '[a-z&&[^aeiou]]', '&&'],
    ['regex_dialect', '[\\w--\\d]', '--'],
    ['regex_dialect', '[a[bc]]', '[bc]'],
    ['regex_dialect', '[[:alpha:]]', '[:alpha:]'],
    ['regex_dialect', '[][a]\\Z', '[]'],
    ['regex_dialect', 'a\\h', '\\h'],
    ['regex_dialect', '\\Qa\\E', '\\Q'],
    ['regex_dialect', '[\\Z]', '\\Z'],
    ['regex_dialect', '\\x4', '\\x'],
    ['regex_dialect', '\\N{EM DASH}', '\\N{EM DASH}'],
    ['regex_dialect', '\\b{start}a', '\\b{start}'],
    ['regex_dialect', '\\<a', '\\<'],
    ['regex_dialect', 'a{1, 2}', '{1, 2}'],
    ['regex_dialect', '\\++a*+', '*+'],
    ['regex_dialect', '(?>a)', '(?>'],
    ['regex_dialect', '(a)(?(1)b)', '(?('],
    ['regex_dialect', '(?x)[a b]', ' '],
    ['regex_two_readings', '[a-c&&b]', '&&'],
    ['regex_two_readings', '[[a-z]*b]', '[a-z]'],
    ['regex_two_readings', 'a|[^][]', '[^]'],
    ['regex_astral_narrowed', /a[^b]{3}/, '[^b]'],
    ['limit_size', 'a'.repeat(LIMITS.items + 1), ''],
    ['limit_source', 'a'.repeat(LIMITS.sourceLength + 1), ''],
    ['limit_nesting', '('.repeat(100_000), '('],
    ['limit_nesting', `${'('.repeat(300)}a${')*'.repeat(300)}`, undefined],
    ['limit_count', 'a{1,1000000001}', '{1,1000000001}'],
    ['limit_ranges', '\\p{L}'.repeat(10_000), '\\p{L}'],
    ['limit_automaton', '\\b[ab]*a[ab]{20}', '\\b[ab]*a[ab]{20}'],
    ['limit_automaton', '(\\b){999999999}', '(\\b){999999999}'],
    ['limit_automaton', '\\b(a?){5000}', '\\b(a?){5000}'],
  ];

  it.each(cases.map(([code, pattern, text]) => ({ code, pattern, text })))(
    'reports $code at $text',
    ({ code, pattern, text }) => {
      const [diagnostic] = diagnosticsOf(pattern);
      expect(diagnostic.code).toBe(code);
      const source = pattern?.source ?? pattern ?? '';
      if (text !== undefined) expect(source.slice(diagnostic.from, diagnostic.to)).toBe(text);
    },
  );

  it('has a case for every code', () => {
    expect(new Set(cases.map(([code]) => code))).toEqual(new Set(CODES));
  });

  it.each(['(', '(?=', '(?<=', '(?:^|b|', '(?:\\b|'])('reads %s nested up to the limit', (opening) => {
    const grammar = Grammar.fromRegex(`a?${opening.repeat(LIMITS.nesting)}a${')'.repeat(LIMITS.nesting)}a?`);
    expect([grammar.accepts('a'), grammar.accepts('c')]).toEqual([true, false]);
  });
});
