import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkGbnf, Grammar, GrammarError } from '../../index.ts';
import { CODES } from './findings.ts';

const raw = String.raw;
const found = (source: string) =>
  checkGbnf(source).map(({ code, from, to }) => [code, source.slice(from, to)]);

describe('meaning', () => {
  test.each<[source: string, accepted: string[], rejected: string[]]>([
    ['root ::= "to"{2} | "x"{1,} "y"{0}', ['toto', 'xxx'], ['too', 'xy']],
    ['root ::= "k"{2}{ 1 , 2 }?', ['', 'kk', 'kkkk'], ['k', 'kkk']],
    ['root ::= "k"{0,2500}', ['k'.repeat(2500)], ['k'.repeat(2501)]],
    [raw`root ::= "\x4aK\u00fc\U0001F40E\t\\\"\[\]\-"`, ['JKü🐎\t\\"[]-'], ['JK']],
    [raw`root ::= [-x] [x-] [p\-r] [d-f-h] [^\]#]`, ['----a', 'xxrh🐎'], ['xxqda', 'xxpga', 'xxpd#']],
    ['root ::= [^9-0] [] [^] .', ['5\n'], ['5', '555']],
    ['root ::= ( # open\n  "l" |\n  "r"\n  +\n) |\n\n # note\n "#"', ['l', 'rr', '#'], ['']],
    ['root ::=\n  "up"\n  # or\n\n  | "down"\n  | a_b\na_b ::= || "?"', ['up', 'down', '', '?'], ['updown']],
    [raw`root ::= "\'\/" [\^\.]`, ["'/^", "'/."], ["'/x"]],
    ['root ::= missing\nroot ::= "last"', ['last'], ['']],
    ['root ::= sum\nsum ::= sum "+" sum | "1"', ['1', '1+1+1'], ['1+', '+1']],
    ['root ::= <think> !<stop>* <stop>', ['<think>so<stop>'], ['so']],
    ['root ::= .', ['\ufffd'], ['\ud800']],
  ])('%s', (source, accepted, rejected) => {
    const grammar = Grammar.fromGbnf(source);
    expect([...accepted, ...rejected].filter((text) => grammar.accepts(text))).toEqual(accepted);
  });

  test('another rule can be the start', () => {
    expect(Grammar.fromGbnf('start ::= "s"', { root: 'start' }).accepts('s')).toBe(true);
  });

  test('a file saved on Windows has the same faults in the same places', () => {
    const clean = 'root ::= x y # two\n\nx ::= "x" |\n\t"z"\nunused ::= [b-a] "u"\n';
    const places = (source: string) =>
      checkGbnf(source)
        .filter(({ severity }) => severity !== 'info')
        .map(({ message, line, column }) => [message, line, column]);
    expect(places(clean)).toHaveLength(4);
    expect(places(`\ufeff${clean.replaceAll('\n', '\r\n')}`)).toEqual(places(clean));
  });
});

describe('diagnostics', () => {
  const cases: [code: string, source: string, culprit: string][] = [
    ['source_is_json', ' {"type": "string"}\n', '{"type": "string"}'],
    ['source_is_lark', '%llguidance {}', '%llguidance'],
    ['source_is_foreign', 'root ::= "a" #x20 "b"', '#x20'],
    ['limit_size', '|'.repeat(1_000_001), ''],
    ['limit_rules', 'a ::= b\n'.repeat(100_001), ''],
    ['limit_source', ' '.repeat(4_000_001), ''],
    ['limit_nesting', `root ::= ${'('.repeat(9000)}"a"${')'.repeat(9000)}`, '('],
    ['limit_count', 'root ::= "a"{99999999999}', '{99999999999}'],
    ['syntax_unexpected', "root ::= 'yes'", "'yes'"],
    ['syntax_rule_expected', 'root ::= "a"\n  "b"', '"b"'],
    ['syntax_define_expected', 'root ::= x\nx := "a"', 'x'],
    ['syntax_rule_runs_on', 'root ::= x x ::= "a"', 'x'],
    ['syntax_item_expected', 'root ::= x |\nx ::= "a"', '|'],
    ['syntax_unclosed', 'root ::= x "a x\nx ::= "b"', '"a'],
    ['syntax_unopened', 'root ::= x a" x\nx ::= "b"', 'a"'],
    ['syntax_parenthesis_expected', 'root ::= (\n  "a"\n* "b"', ''],
    ['class_swallows_class', 'root ::= [a-z [0-9]*', '[a-z [0-9]'],
    ['syntax_unclosed', 'root ::= (x "a"\nx ::= "b"', '('],
    ['syntax_unclosed', 'root ::= x [a-z\nx ::= "b"', '[a-z'],
    ['literal_swallows_rule', 'root ::= [a\nx ::= [b]', '[a\nx ::= [b]'],
    ['syntax_nothing_to_repeat', 'root ::= * "a"', '*'],
    ['syntax_count', 'root ::= "a"{,3}', '{,3}'],
    ['syntax_token_id', 'root ::= <[x]>', '<[x]>'],
    ['escape_unknown', raw`root ::= [\w]`, raw`\w`],
    ['escape_digits', raw`root ::= "\u12z"`, raw`\u12`],
    ['count_reversed', 'root ::= "a"{3,2}', '{3,2}'],
    ['rule_undefined', 'root ::= "a" nope', 'nope'],
    ['root_missing', 'Root ::= "a"', 'Root'],
    ['root_matches_nothing', 'root ::= "(" root ")"', 'root'],
    ['rule_duplicate', 'root ::= "a"\nroot ::= "b"', 'root'],
    ['rule_unused', 'root ::= "a"\nspare ::= "b"', 'spare'],
    ['rule_never_finishes', 'root ::= "a" | loop\nloop ::= "b" loop', 'loop'],
    ['alternative_empty', 'root ::=\n | "a"', '|'],
    ['range_reversed', 'root ::= [a9-0]', '9-0'],
    ['class_empty', 'root ::= [^]', '[^]'],
    ['literal_not_unicode', raw`root ::= "\ud83d"?`, raw`"\ud83d"`],
    ['literal_crlf', 'root ::= "a\r\nb"', '\r\n'],
    ['llama_byte_order_mark', '\ufeffroot ::= "a"', '\ufeff'],
    ['llama_underscore', 'root ::= a_b\na_b ::= "a"', 'a_b'],
    ['llama_leading_bar', 'root ::= "a"\n| "b"', '|'],
    ['llama_escape', raw`root ::= "\/"`, raw`\/`],
    ['llama_repeated_empty', 'root ::= ""+', '+'],
    ['llama_count', 'root ::= ("a"{0,50}){40}', '{40}'],
    ['llama_count_dropped', 'root ::= "a"{1,5000}', '{1,5000}'],
    ['llama_left_recursion', 'root ::= "-"? root "a" | "b"', 'root'],
    ['llama_endless_empty', 'root ::= ("a" | )+', '("a" | )+'],
  ];

  test.each(cases)('%s is the only finding, at its place', (code, source, culprit) => {
    expect(found(source)).toEqual([[code, culprit]]);
  });

  test('every code has a case', () => {
    const codes = [...cases.map(([code]) => code), checkGbnf(null as never)[0].code];
    expect(new Set(codes)).toEqual(new Set(CODES));
  });

  test('all faults come at once, errors first', () => {
    const source = 'root ::= greeting nmae;\nspare ::= "s"\ngreeting ::= ("hi"{2,1}\nname ::= "\\q"';
    expect(checkGbnf(source).map(({ code, line, column }) => `${line}:${column} ${code}`)).toEqual([
      '1:19 rule_undefined',
      '1:23 syntax_unexpected',
      '3:14 syntax_unclosed',
      '3:19 count_reversed',
      '4:11 escape_unknown',
      '2:1 rule_unused',
      '4:1 rule_unused',
    ]);
    expect(() => Grammar.fromGbnf(source)).toThrow('The rule `nmae` is not defined. Did you mean `name`?');
  });

  test.each([
    ['root -> a\na ::= "x"', 'syntax_define_expected'],
    ['root ::= my rule\nmy rule ::= "a"', 'syntax_define_expected'],
    ['root ::= "a"\n  "b" x\nx ::= "x"', 'syntax_rule_expected'],
    ['root ::= "a x\nx ::= "x"', 'syntax_unclosed'],
    ['/* two\n lines */\nroot ::= "a"', 'syntax_unexpected'],
    ['root ::= "a" @@@@ "b"', 'syntax_unexpected'],
    [Buffer.from('\ufeffroot ::= "a"', 'utf16le').toString(), 'syntax_unexpected'],
    ['root ::= "\\😀"', 'escape_unknown'],
  ])('one fault is one finding: %j', (source, code) => {
    expect(found(source).map(([code]) => code)).toEqual([code]);
  });

  test('only a near name is suggested', () => {
    expect(checkGbnf('root ::= foo')[0].message).toBe('The rule `foo` is not defined.');
    expect(checkGbnf('root ::= num\nnumber ::= "1"')[0].message).toContain('Did you mean `number`?');
  });

  test('stacked operators count towards the nesting limit', () => {
    expect(found(`root ::= "a"${'?'.repeat(50_000)}`).map(([code]) => code)).toEqual(['limit_nesting']);
  });

  test('any text gives diagnostics inside it, and fromGbnf agrees with them', () => {
    const pieces = [
      'root',
      'x',
      ' ::= ',
      '\n',
      '\r',
      '"',
      '\\',
      '"a"',
      '[',
      ']',
      '^',
      '-',
      '(',
      ')',
      '|',
      '*',
      '{',
      '1',
      ',',
      '}',
      '<',
      '>',
      '!',
      '#',
      '.',
      ' ',
      ':',
      '=',
      '\ud800',
      '😀',
    ];
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 }),
        fc.boolean(),
        (tail, head) => {
          const source = (head ? 'root ::= ' : '') + tail;
          const diagnostics = checkGbnf(source);
          expect(
            diagnostics.filter(({ from, to }) => !(0 <= from && from <= to && to <= source.length)),
          ).toEqual([]);
          if (diagnostics[0]?.severity === 'error')
            expect(() => Grammar.fromGbnf(source)).toThrow(GrammarError);
          else expect(Grammar.fromGbnf(source).diagnostics).toEqual(diagnostics);
        },
      ),
      { numRuns: 5000, seed: 1 },
    );
  });
});
