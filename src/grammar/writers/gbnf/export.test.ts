import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RegularJudge } from '../../automata/regular-judge.ts';
import { checkGbnf, Grammar } from '../../index.ts';
import { printGbnf, randomGrammars } from '../../testing/random-grammars.ts';
import * as build from '../../ir/build.ts';
import { isError } from '../../ir/diagnostic.ts';
import type { Expression, Rule } from '../../ir/expression.ts';
import { writeSample } from '../sample/sample-writer.ts';
import {
  anyOrder,
  judgeOf,
  multiples,
  randomRegular,
  refusalOf,
  rootOf,
  textsOver,
} from '../testing/random-expressions.ts';
import { writeGbnf } from './index.ts';

const exported = (source: string) => Grammar.fromGbnf(source).toGbnf();
const length = (min: number, max: number) => build.repeat(build.ANY_CHARACTER, min, max);

function expectVerdicts(gbnf: string, judge: (text: string) => boolean, texts: string[]) {
  expect(checkGbnf(gbnf)).toEqual([]);
  const copy = Grammar.fromGbnf(gbnf);
  const samples = [0, 1, 2].map((seed) => copy.sample({ seed })).filter((text) => text.length <= 30);
  expect([...texts, ...samples].filter((text) => copy.accepts(text) !== judge(text))).toEqual([]);
}

function expectRoundTrip(body: Expression, texts: string[]) {
  const root = rootOf(body);
  const gbnf = writeGbnf(root);
  expectVerdicts(gbnf, judgeOf(root), [...texts, writeSample(root, 0)]);
  return gbnf;
}

describe('the language is kept', () => {
  test('for random grammars', () => {
    const texts = textsOver(['a', 'b'], 5);
    fc.assert(
      fc.property(randomGrammars(['a', 'b']), (rules) => {
        const source = printGbnf(rules);
        fc.pre(!checkGbnf(source).some(isError));
        const grammar = Grammar.fromGbnf(source);
        expectVerdicts(grammar.toGbnf(), (text) => grammar.accepts(text), texts);
      }),
      { numRuns: 300, seed: 1 },
    );
  });

  test('for random rules that mostly start with each other', () => {
    const names = ['root', 'p', 'q', 'r'];
    const item = fc.tuple(
      fc.constantFrom(...names, '"a"', '"b"', '"c"'),
      fc.constantFrom('', '', '', '?', '*'),
    );
    const option = fc
      .array(item, { maxLength: 3 })
      .map((items) => items.map((parts) => parts.join('')).join(' ') || '""');
    const body = fc.array(option, { minLength: 1, maxLength: 3 });
    const texts = textsOver(['a', 'b', 'c'], 4);
    fc.assert(
      fc.property(fc.tuple(body, body, body, body), (bodies) => {
        const source = bodies
          .map((options, index) => `${names[index]} ::= ${options.join(' | ')}\n`)
          .join('');
        fc.pre(!checkGbnf(source).some(isError));
        const grammar = Grammar.fromGbnf(source);
        const gbnf = grammar.toGbnf();
        expect(checkGbnf(gbnf)).toEqual([]);
        const copy = Grammar.fromGbnf(gbnf);
        expect(texts.filter((text) => copy.accepts(text) !== grammar.accepts(text))).toEqual([]);
      }),
      { numRuns: 150, seed: 2 },
    );
  });

  test('for intersections, complements and machines', () => {
    const texts = [...textsOver(['a', 'b'], 5), ...textsOver(['a', '\n', '"', '😀'], 3)];
    fc.assert(
      fc.property(randomRegular, (item) => {
        fc.pre(!new RegularJudge().isEmpty(item));
        expectRoundTrip(item, texts);
      }),
      { numRuns: 300, seed: 3 },
    );
  });

  test('for JSON strings, in every spelling', () => {
    const spellings = [
      'a',
      'b',
      '\\u0061',
      '\\n',
      '\\u000A',
      '\n',
      '\\"',
      '😀',
      '\\uD83D\\ude00',
      '\\ud83d',
      '\\',
    ];
    const texts = textsOver(spellings, 2).map((text) => `"${text}"`);
    fc.assert(
      fc.property(randomRegular, (item) => {
        fc.pre(!new RegularJudge().isEmpty(item));
        expectRoundTrip(build.quoted(item), texts);
      }),
      { numRuns: 150, seed: 4 },
    );
  });

  test('for characters that need care in a class or a literal', () => {
    const chars = [...'\0\t\n\r "#,-./[\\]^_\x7f\xa0é\u2028\ud7ff\ue000\ufeff😀\u{10ffff}'];
    fc.assert(
      fc.property(fc.subarray(chars, { minLength: 1 }), fc.boolean(), (members, negated) => {
        const listed = members
          .map((char) => `\\U${char.codePointAt(0)?.toString(16).padStart(8, '0')}`)
          .join('');
        const source = `root ::= [${negated ? '^' : ''}${listed}] | "<${listed}>"`;
        const judge = (text: string) => Grammar.fromGbnf(source).accepts(text);
        expectVerdicts(exported(source), judge, [...chars, `<${members.join('')}>`]);
      }),
      { numRuns: 100, seed: 5 },
    );
  });

  test('for deferred parts', () => {
    expectRoundTrip(
      anyOrder(['a', 'b', 'c']),
      textsOver(['a', 'b', 'c', 'x'], 4).map((text) => `${text}.`),
    );
  });

  test('for deep nesting, which is spread over rules', () => {
    const source = `root ::= ${'("a" '.repeat(200)}"b"${')? "c"*'.repeat(200)}`;
    const texts = [0, 39, 40, 41, 199, 200, 201].flatMap((count) =>
      ['', 'b', 'cc'].map((end) => 'a'.repeat(count) + end),
    );
    const grammar = Grammar.fromGbnf(source);
    expectVerdicts(grammar.toGbnf(), (text) => grammar.accepts(text), texts);
  });
});

describe('counts', () => {
  test.each([
    [0, 1999],
    [0, 2000],
    [0, 2999],
    [2000, 2000],
    [1500, 4001],
    [3001, Infinity],
  ])('{%d,%d} keeps both bounds', (min, max) => {
    const lengths = [0, 999, 1000, 1999, 2000, 2001, min - 1, min, max, max + 1].filter(
      (n) => n >= 0 && n < Infinity,
    );
    const gbnf = writeGbnf(rootOf(build.repeat('a', min, max)));
    expectVerdicts(
      gbnf,
      ({ length }) => length >= min && length <= max,
      lengths.map((n) => 'a'.repeat(n)),
    );
  });

  test.each([
    '"a"{0,1000000000}',
    '("a"{0,44} "b"){0,45}',
    '("a"{2,1999} "b"{0,1999})*',
    '("a"{2}){0,1999}',
    '("a"{2,3}){5000}',
  ])('%s is within the limits of llama.cpp', (body) => {
    const gbnf = exported(`root ::= ${body}`);
    expect(checkGbnf(gbnf)).toEqual([]);
    expect(gbnf.length).toBeLessThan(300);
  });
});

describe('the text', () => {
  test.each([
    ['root ::= root "+" n | n\nn ::= [0-9]', 'root ::= n ("+" n)*\nn ::= [0-9]\n'],
    ['root ::= ("a" |)* ("b"*)+', 'root ::= "a"* "b"*\n'],
    ['root ::= "a" | dead\ndead ::= "b" dead\nunused ::= "c"', 'root ::= "a"\n'],
    ['root ::= <think> !<[7]>* "a" "b"', 'root ::= <think> !<[7]>* "ab"\n'],
    ['root ::= blank*\nblank ::= "" | blank blank', 'root ::= ""\n'],
  ])('of %j is plain', (source, gbnf) => {
    expect(exported(source)).toBe(gbnf);
  });

  test('has legal names, each once', () => {
    const rules = ['a_b', 'a-b', 'root', '#/$defs/Größe', '', '名'].map((name, index): Rule => ({
      name,
      body: build.literal(`${index}`),
    }));
    const gbnf = writeGbnf({ name: 'start', body: build.sequence(rules.map(build.reference)) });
    expect(gbnf.split('\n')[0]).toBe('root ::= a-b a-b-2 root-2 defs-Gro-e root-3 root-4');
    expect(Grammar.fromGbnf(gbnf).accepts('012345')).toBe(true);
  });

  test('names a shared part once', () => {
    let part = build.anyOf('ab');
    for (let level = 0; level < 200; level++)
      part = build.choice(['c', build.sequence(['(', part, part, ')'])]);
    expect(expectRoundTrip(part, ['c', '(c(cc))', '(ab)']).length).toBeLessThan(10_000);
  });

  test('turns a length bound into a count', () => {
    const name = build.sequence([build.anyOf('a-z'), build.repeat(build.anyOf('a-z0-9'))]);
    expect(writeGbnf(rootOf(build.intersection([name, length(3, 1000)])))).toBe(
      'root ::= [a-z] [0-9a-z]{2,999}\n',
    );
  });

  test('minimises automata', () => {
    const evenDigit = build.anyOf('02468');
    expect(writeGbnf(rootOf(multiples(1)))).toBe('root ::= [0-9]+\n');
    expect(writeGbnf(rootOf(build.intersection([multiples(2), build.repeat(evenDigit)])))).toBe(
      'root ::= [02468]+\n',
    );
  });

  test('spells the escapes beyond ASCII once for all keys but some', () => {
    const others = build.quoted(build.complement(build.choice(['name', 'names', 'age'])));
    const gbnf = expectRoundTrip(others, ['"name"', '"n\\u0061me"', '"nam"', '"namé"', '"ages"', '""']);
    expect(gbnf.split('[Dd] [C-Fc-f]')).toHaveLength(2);
    expect(gbnf.length).toBeLessThan(2500);
  });

  test('may have a chain of rules that is longer than the call stack', () => {
    const rules = Array.from({ length: 12_000 }, (_, i) => `r${i} ::= r${i + 1} "a"?\n`);
    expect(exported(`root ::= r0*\n${rules.join('')}r12000 ::= "b"?`)).toContain('r12000-nonempty ::= "b"\n');
  });
});

describe('a limit is named', () => {
  const refusal = (body: Expression) => refusalOf(() => writeGbnf(rootOf(body)));

  test('for a large automaton', () => {
    expect(refusal(multiples(30_011))).toBe('limit_export_states');
  });

  test('for deferred parts without end', () => {
    const nested = (depth: number): Expression =>
      build.deferred(build.literal('x'), () =>
        build.choice(['x', build.sequence([`${depth}`, nested(depth + 1)])]),
      );
    expect(refusal(nested(0))).toBe('limit_export_depth');
  });

  test('for many deferred parts', () => {
    expect(refusal(anyOrder([...'abcdefghijklmn']))).toBe('limit_export_expansions');
  });

  test('for long text', () => {
    expect(refusal(build.literal('\0'.repeat(600_000)))).toBe('limit_export_length');
  });

  test('for left recursion among many rules', () => {
    const names = Array.from({ length: 110 }, (_, i) => `r${i}`);
    const rules = names.map(
      (name) => `${name} ::= "x" | ${names.map((first) => `${first} "${name}"`).join(' | ')}\n`,
    );
    expect(refusalOf(() => exported(`root ::= r0\n${rules.join('')}`))).toBe('limit_export_steps');
  });
});
