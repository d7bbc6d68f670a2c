import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ruleSetOf } from '../grammar.ts';
import { checkGbnf, Grammar } from '../index.ts';
import { derives, stepsOf, type Node } from '../testing/oracle.ts';
import { printGbnf, randomGrammars } from '../testing/random-grammars.ts';
import { gbnfOutline } from './gbnf-outline.ts';
import { Judge } from './verdict.ts';
import { listOf } from './wording.ts';

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 150), seed: Number(process.env.FUZZ_SEED ?? 1) };
const ALPHABET = ['a', 'b', 'c', 'a', 'b', 'é', '😀'];

const judgeOf = (grammar: Grammar) => new Judge(ruleSetOf(grammar));
const gbnf = (source: string) => judgeOf(Grammar.fromGbnf(source));

function oracle(rules: Node[], text: string, open: boolean) {
  return derives(rules, { steps: stepsOf([...Buffer.from(text)]) ?? [], tokens: [] }, open);
}

describe('on random grammars', () => {
  const grammars = randomGrammars(ALPHABET).filter((rules) =>
    checkGbnf(printGbnf(rules)).every(({ severity }) => severity !== 'error'),
  );
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...ALPHABET), maxLength: 5 }), { minLength: 4 });

  test('verdicts agree with `accepts` and the oracle', { timeout: 1000 * options.numRuns }, () => {
    const seen = new Set();
    const property = fc.property(grammars, texts, (rules, strings) => {
      const grammar = Grammar.fromGbnf(printGbnf(rules));
      const judge = judgeOf(grammar);
      for (const text of strings) {
        const { outcome, offset, expected } = judge.verdict(text);
        const [fitting, [next]] = [text.slice(0, offset), text.slice(offset)];
        seen.add(outcome);
        expect(outcome === 'match').toBe(grammar.accepts(text));
        expect(outcome === 'rejected').toBe(!oracle(rules, text, true));
        expect(oracle(rules, fitting, true)).toBe(true);
        expect(next !== undefined && oracle(rules, fitting + next, true)).toBe(false);
        expect(expected.includes('end of text')).toBe(oracle(rules, fitting, false));
      }
    });
    fc.assert(property, options);
    expect(seen.size).toBe(3);
  });

  test('each path ends at a leaf that holds its character', { timeout: 1000 * options.numRuns }, () => {
    const property = fc.property(grammars, texts, (rules, strings) => {
      const source = printGbnf(rules);
      const ruleSet = ruleSetOf(Grammar.fromGbnf(source));
      for (const whole of strings) {
        const text = whole.slice(0, new Judge(ruleSet).verdict(whole).offset);
        for (const { 0: char, index } of text.matchAll(/./gu)) {
          const path = gbnfOutline(ruleSet).pathAt(text, index);
          const leaf = source.slice(path.at(-1)?.span?.from, path.at(-1)?.span?.to);
          expect(path[0].name).toBe('root');
          if (leaf[0] === '"') expect(leaf).toContain(char);
          else expect(Grammar.fromGbnf(`root ::= ${leaf}`).accepts(char)).toBe(true);
        }
      }
    });
    fc.assert(property, options);
  });
});

test.each([
  ['root ::= "yes" | "no" | [0-9]+', '', '`no`, `yes` or a digit'],
  ['root ::= "0" | [1-9] [0-9]*', '', 'a digit'],
  ['root ::= [0-9]+ "."?', '1', '`.`, a digit or end of text'],
  ['root ::= [a-zA-Z_] | "\\n"', '', 'a letter, a line break or `_`'],
  ['root ::= [^"\\\\]', '', 'any character but `"` or `\\`'],
  ['root ::= [a-h] | "\\u202e"', '', 'one of [a-h\\u{202E}]'],
  ['root ::= "x"{1000000}', '', `\`${'x'.repeat(32)}…\``],
])('%s after %j expects %s', (source, text, expected) => {
  expect(listOf(gbnf(source).verdict(text).expected)).toBe(expected);
});

test('spells out the keys that a schema allows', () => {
  const schema = { type: 'object', properties: { name: {}, age: {} }, additionalProperties: false };
  const { expected } = judgeOf(Grammar.fromJsonSchema(schema, { whitespace: 'compact' })).verdict('{');
  expect(expected).toEqual(['`"age":`', '`"name":`', '`}`']);
});

test('does not spell out numbers whose every digit leads to its own state', () => {
  const judge = judgeOf(Grammar.fromJsonSchema({ type: 'integer', multipleOf: 97 }));
  expect(judge.verdict('1').expected).toEqual(['a digit']);
});

test('gives the line and column, and rejects half a character', () => {
  expect(gbnf('root ::= [^x]*').verdict('a\r\n😀x')).toMatchObject({ offset: 5, line: 2, column: 3 });
  expect(gbnf('root ::= .*').verdict('a\ud83d')).toMatchObject({ outcome: 'rejected', offset: 1 });
});

test('reads tokens as `accepts` does, and says that a vocabulary decides', () => {
  const grammar = Grammar.fromGbnf('root ::= <think> !</think>* </think> | <[7]>');
  for (const text of ['<think>a</think>', '<think>', '', '7']) {
    const { outcome, needsVocabulary } = judgeOf(grammar).verdict(text);
    expect([outcome === 'match', needsVocabulary]).toEqual([grammar.accepts(text), true]);
  }
  expect(gbnf('root ::= "<think>"').needsVocabulary).toBe(false);
});

test('says why each candidate is blocked', () => {
  const judge = gbnf('root ::= "[" [0-9]+ "]"');
  expect(judge.next('[', ['12', 'x', '1x', ''])).toEqual({
    expected: ['a digit'],
    blocked: [undefined, 'needs a digit', 'after `1`, needs `]` or a digit', 'needs a digit'],
  });
  expect(judge.next('[1]', [''])?.blocked).toEqual([undefined]);
  expect(judge.next('x', ['1'])).toBeUndefined();
});
