import { describe, expect, test } from 'vitest';
import { Grammar, Matcher, Vocabulary } from '../../index.ts';
import { attempt } from '../../ir/testing/refusal.ts';
import { CODES } from './findings.ts';
import { isLark } from './is-lark.ts';
import { CASES } from './testing/llguidance-cases.ts';

const found = (source) =>
  attempt(() => Grammar.fromLark(source)).diagnostics.map(({ code, from, to }) => [
    code,
    source?.slice(from, to),
  ]);

describe('sentences', () => {
  test.each(CASES)('%s, and so does its GBNF', (_, source, accepted, rejected) => {
    const grammar = Grammar.fromLark(source);
    for (const one of [grammar, Grammar.fromGbnf(grammar.toGbnf())])
      expect([...accepted, ...rejected].filter((text) => one.accepts(text))).toEqual(accepted);
    expect(grammar.accepts(grammar.sample({ seed: 1 }))).toBe(true);
  });

  test('a file saved on Windows reads the same', () => {
    const grammar = Grammar.fromLark('\ufeffstart: "a" // one\r\n  | B\r\n\r\nB: "b" # two\r\n');
    expect([grammar.accepts('b'), grammar.diagnostics]).toEqual([true, []]);
  });

  test('terminals that never collide keep their shape and counters in GBNF', () => {
    expect(Grammar.fromLark('start: ID ("," ID)~1..900\nID: /[a-f]+/').toGbnf()).toContain('("," ID){1,900}');
  });

  test('masks follow the lexer within a token, and name tokens by id', () => {
    const pieces = ['a', 'a1', ' 1', '<x>', '</s>'].map((piece) => new TextEncoder().encode(piece));
    const grammar = Grammar.fromLark('start: /a[0-9]*/ "1" | <[3]>\n%ignore " "');
    const matcher = new Matcher(grammar, Vocabulary.fromPieces(pieces, { eog: [4] }));
    expect(matcher.mask()[0]).toBe(0b01011);
    matcher.accept(1);
    expect(matcher.mask()[0]).toBe(0b00100);
  });
});

describe('diagnostics', () => {
  const cases = [
    ['source_not_text', undefined, undefined],
    ['source_is_gbnf', 'root ::= "a"', 'root ::='],
    ['source_is_json', '{"type": "string"}', '{'],
    ['limit_source', ' '.repeat(1_000_001), ''],
    ['limit_nesting', `start: ${'('.repeat(9000)}`, '('],
    ['limit_count', 'start: "a"~9999999999', '~9999999999'],
    ['limit_lexer', 'start: /[ab]*a[ab]{30}/ "c"', ''],
    ['syntax_unexpected', 'start: ("a"\n  "b")', '\n'],
    ['syntax_name', 'start: fooBar', 'fooBar'],
    ['syntax_string', "start: 'a'", "'a'"],
    ['syntax_string', 'start: "\\d"', '"\\d"'],
    ['syntax_range', 'start: "z".."a"', '"z".."a"'],
    ['syntax_json', 'start: %json nope', '%json'],
    ['syntax_anchor', 'start: /a^b/', '/a^b/'],
    ['regex_syntax', 'start: /a(?=b)/', '(?='],
    ['regex_syntax', 'start: /a\\b/', '\\b'],
    ['regex_property', 'start: /\\p{Klingon}/', '\\p{Klingon}'],
    ['count_reversed', 'start: "a"~3..2', '~3..2'],
    ['rule_undefined', 'start: INT', 'INT'],
    ['rule_duplicate', 'start: "a"\nstart: "b"', 'start'],
    ['import_unknown', 'start: X\n%import python.X', 'X'],
    ['root_missing', 'root: "a"', 'root'],
    ['root_matches_nothing', 'start: "a" start', 'start'],
    ['terminal_recursive', 'start: A\nA: "a" A?', 'A'],
    ['terminal_not_regular', 'start: A\nA: <think>', '<think>'],
    ['terminal_needed', 'start: "a" & "b"', '"a" & "b"'],
    ['terminal_hidden', 'start: /[a-z]+/ "s"', '"s"'],
    ['terminal_hidden', 'start: /[^。]+/ ("。" | "\\n")?', '"。"'],
    ['lark_unsupported', 'start: A\nA.2: "a"', 'A.2'],
    ['lark_unsupported', 'start: a\na[stop="x"]: /.*/', 'stop'],
    ['lark_unsupported', 'start: a\na[max_tokens=3]: /.*/', 'max_tokens'],
    ['lark_unsupported', 'start: a\na[lazy]: /.*/', 'a'],
    ['lark_unsupported', 'start: list{"a"}', 'list{'],
    ['lark_unsupported', 'start: <[*]>', '<[*]>'],
    ['lark_unsupported', 'start: "a"\n%declare B', '%declare'],
    ['lark_unsupported', 'start: "a" %json {}\n%ignore " "', '" "'],
    ['lark_unsupported', 'start: /a*/ "b"\n%ignore " "', '" "'],
    ['lark_overlap', 'start: "{x" | %json {"type": "object"}', '{"type": "object"}'],
    ['lark_overlap', 'start: "a"~1..30 "b" "c" | "a"~25 "bc" "d"', '"c"'],
    ['rule_unused', 'start: "a"\nspare: nothing', 'spare'],
    ['llguidance_comment', 'start: "a"\n// or\n| "b"', '|'],
  ];

  test.each(cases)('%s is the first finding, at its place', (code, source, culprit) => {
    expect(found(source)[0]).toEqual([code, culprit]);
  });

  test('every code has a case', () => {
    expect(CODES.filter((code) => !cases.some(([one]) => one === code))).toEqual([]);
  });

  test('each definition has its own fault, and none that follows from another', () => {
    expect(found('start: a b C nope\na: ("x"\nb: /[z-a]/\nC: "c"')).toEqual([
      ['rule_undefined', 'nope'],
      ['syntax_unexpected', '\n'],
      ['regex_syntax', 'z-a'],
    ]);
  });

  test("a schema's fault is placed in the grammar", () => {
    expect(found('start: "a" %json {"minimum": []}')[0][1]).toContain('"minimum"');
  });
});

test('Lark is told from GBNF', () => {
  const sources = ['?start: "a"', '%llguidance {}\nx: "::="', 'root ::= "\nstart: a"', 'start ::= "a"'];
  expect(sources.map(isLark)).toEqual([true, true, false, false]);
});
