import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RegularJudge } from '../../automata/regular-judge.ts';
import { checkGbnf, Grammar } from '../../index.ts';
import { printGbnf, randomGrammars } from '../../testing/random-grammars.ts';
import * as build from '../../ir/build.ts';
import { isError } from '../../ir/diagnostic.ts';
import type { Expression } from '../../ir/expression.ts';
import {
  anyOrder,
  judgeOf,
  multiples,
  randomRegular,
  refusalOf,
  rootOf,
} from '../testing/random-expressions.ts';
import { writeSample } from './sample-writer.ts';

const seeds = Array.from({ length: 40 }, (_, seed) => seed);
const samplesOf = (source: string) => {
  const grammar = Grammar.fromGbnf(source);
  return seeds.map((seed) => grammar.sample({ seed }));
};

function checkedSamples(body: Expression, count = 10) {
  const root = rootOf(body);
  const samples = seeds.slice(0, count).map((seed) => writeSample(root, seed));
  expect(samples.filter(judgeOf(root))).toEqual(samples);
  return samples;
}

test('samples of random grammars are sentences', () => {
  fc.assert(
    fc.property(randomGrammars(['a', 'b', 'é', '😀']), fc.integer(), (rules, seed) => {
      const source = printGbnf(rules);
      fc.pre(!checkGbnf(source).some(isError));
      const grammar = Grammar.fromGbnf(source);
      // The recogniser is cubic on the most ambiguous of these.
      const sample = grammar.sample({ seed });
      fc.pre(sample.length <= 40);
      expect(grammar.accepts(sample)).toBe(true);
    }),
    { numRuns: 400, seed: 1 },
  );
});

test('samples of intersections, complements, machines and JSON strings are sentences', () => {
  fc.assert(
    fc.property(randomRegular, fc.boolean(), (item, isQuoted) => {
      fc.pre(!new RegularJudge().isEmpty(item));
      checkedSamples(isQuoted ? build.quoted(item) : item, 3);
    }),
    { numRuns: 400, seed: 2 },
  );
});

test('a seed decides the sample, and seeds differ', () => {
  const source = 'root ::= [a-z]+ (" " [0-9]+)*';
  expect(samplesOf(source)).toEqual(samplesOf(source));
  expect(new Set(samplesOf(source)).size).toBeGreaterThan(35);
  const grammar = Grammar.fromGbnf(source);
  expect(new Set(seeds.map(() => grammar.sample())).size).toBeGreaterThan(10);
  expect(() => grammar.sample({ seed: 0.5 })).toThrow(RangeError);
});

test('wide classes give letters and digits, and long counts stay short', () => {
  for (const sample of samplesOf('root ::= [^"]{1,65535} [ \\t\\n]{0,20}'))
    expect(sample).toMatch(/^\w{1,8} ?$/);
  for (const sample of checkedSamples(build.quoted(build.complement(build.literal('name'))))) {
    expect(sample).toMatch(/^"\w+"$/);
  }
});

test('a special case is rarer than the general one', () => {
  const special = samplesOf('root ::= "02-29" | [a-z]{2} "-" [a-z]{2}').filter((text) => text === '02-29');
  expect(special.length).toBeGreaterThan(0);
  expect(special.length).toBeLessThan(10);
});

test('a JSON string is escaped only where it must be', () => {
  expect(checkedSamples(build.quoted(build.literal('é/"\n')), 1)).toEqual(['"é/\\"\\n"']);
});

test.each([
  'root ::= "(" root root root ")" | "(" root root ")" | "x"',
  'root ::= root root root | root root | "" | "x"',
  'root ::= a\na ::= b | root\nb ::= a | root | "x"',
  'root ::= (root? ""){1000000000} "x"?',
])('recursion winds down in %j', (source) => {
  for (const sample of samplesOf(source)) expect(sample).toMatch(/^[()x]{0,200}$/);
});

test('deferred parts wind down although the shortest option never ends', () => {
  const keys = Array.from({ length: 40 }, (_, index) => `<key number ${index}>`);
  for (const sample of checkedSamples(anyOrder(keys), 3)) expect(sample.length).toBeLessThan(1000);
});

test('automata with a long minimum length or many states are finished', () => {
  const long = build.intersection([multiples(7), build.repeat(build.ANY_CHARACTER, 3000, 3001)]);
  expect(checkedSamples(long, 1)[0]).toMatch(/^\d{3000,3001}$/);
  for (const sample of checkedSamples(multiples(997))) expect(Number(sample) % 997).toBe(0);
});

test('a chain of rules may be longer than the call stack', () => {
  const rules = Array.from({ length: 20_000 }, (_, i) => `r${i} ::= r${i + 1} "a"\n`);
  const grammar = Grammar.fromGbnf(`root ::= r0\n${rules.join('')}r20000 ::= "b"`);
  expect(grammar.sample()).toBe(`b${'a'.repeat(20_000)}`);
});

test('tokens are read as `accepts` reads them, and ids are avoided', () => {
  expect(new Set(samplesOf('root ::= <think> <[5]>? | <[6]>'))).toEqual(new Set(['<think>']));
  expect(refusalOf(() => samplesOf('root ::= "a" <[5]>'))).toBe('sample_needs_token');
});

test('a grammar with no short sentence is refused by name', () => {
  const doubling = Array.from({ length: 2000 }, (_, i) => `r${i} ::= r${i + 1} r${i + 1}\n`).join('');
  expect(refusalOf(() => samplesOf(`root ::= r0\n${doubling}r2000 ::= "a"`))).toBe('limit_sample_length');
  expect(refusalOf(() => samplesOf('root ::= "a"{1000000000}'))).toBe('limit_sample_length');

  const chain = Array.from({ length: 1000 }, (_, i) => `r${i} ::= r${i + 1}\n`).join('');
  expect(refusalOf(() => samplesOf(`root ::= r0{50000}\n${chain}r1000 ::= "a"`))).toBe('limit_sample_steps');
});

test('a sample may be a long alternative beside a short one, or a long optional part', () => {
  const names = Array.from({ length: 30 }, (_, index) => `argument_${index}`);
  const many = {
    properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
    required: names,
  };
  const tools = [
    { type: 'function', function: { name: 'short' } },
    { type: 'function', function: { name: 'long', parameters: many } },
  ] as const;
  const draws = (grammar: Grammar) => Array.from({ length: 16 }, (_, seed) => grammar.sample({ seed }));
  const calls = draws(Grammar.fromTools(tools, { format: 'json' }));
  expect(new Set(calls.map((call) => JSON.parse(call).name))).toEqual(new Set(['short', 'long']));
  const lengths = draws(Grammar.fromGbnf('root ::= "a" ("b"{500} "c")?')).map(({ length }) => length);
  expect(new Set(lengths)).toEqual(new Set([1, 502]));
});
