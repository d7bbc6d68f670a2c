import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Grammar, GrammarError, Matcher, type Trigger } from '../../index.ts';
import { allowedIds, byteLevelVocabulary, utf8 } from '../../testing/vocabularies.ts';
import { judge } from './testing/slow-lazy-matcher.ts';

const letters = ['a', 'b', 'c'];
const pieces = [...letters, 'ab', 'ba', 'bc', 'ca', 'cc', 'abc', 'aab', 'cab', 'bcab', 'acbac'];

const { pattern } = fc.letrec<{ solid: string; item: string; pattern: string }>((tie) => ({
  // It never matches the empty text, which RegExp and an automaton repeat differently.
  solid: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...letters, ...letters, '.', '[ab]', '[^a]'),
    fc.tuple(fc.constantFrom('(', '(?:'), tie('solid'), tie('item')).map((parts) => `${parts.join('')})`),
    fc
      .tuple(fc.constantFrom('(', '(?:'), tie('solid'), tie('solid'))
      .map(([open, a, b]) => `${open}${a}|${b})`),
  ),
  item: fc
    .tuple(
      tie('solid'),
      fc.constantFrom('', '', '', '*', '*?', '+', '+?', '?', '??', '{2}', '{1,2}', '{0,2}?'),
    )
    .map((parts) => parts.join('')),
  pattern: fc
    .tuple(
      fc.constantFrom('', '', '', '^', '(a*)', 'c$|'),
      fc.array(tie('item'), { minLength: 1, maxLength: 4 }),
      fc.constantFrom('', '', '', '$', '(.*)'),
    )
    .map((parts) => parts.flat().join('')),
}));

const atStart = fc.constantFrom(false, false, false, true);
const trigger: fc.Arbitrary<Trigger> = fc.oneof(
  fc.record({
    type: fc.constant('word'),
    value: fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 5 }),
    atStart,
  }),
  fc.record({ type: fc.constant('token'), value: fc.nat(pieces.length - 1), atStart }),
  {
    weight: 4,
    arbitrary: fc.record({
      type: fc.constantFrom('pattern', 'pattern', 'pattern_full'),
      value: pattern,
      atStart,
    }),
  },
);

const grammars = [
  'root ::= [ab] [a-c]*',
  'root ::= ([a-c] [ac] [a-c])+',
  'root ::= ("ab" | "ba" | "c"){1,4}',
  'root ::= "a" root "b" | "c" | "b" root',
  'root ::= [a-c]{2,6}',
].map((source) => Grammar.fromGbnf(source));

const cases = fc.record({
  grammar: fc.constantFrom(...grammars),
  triggers: fc.array(trigger, { minLength: 1, maxLength: 3 }),
  choices: fc.array(fc.noBias(fc.nat()), { minLength: 8, maxLength: 8 }),
});

it.each([
  ['a roomy cache', undefined, 400],
  ['a cache that is always evicted', 1, 60],
])(
  'masks as a search of the whole output would, with %s',
  (_, cacheBytes, numRuns) => {
    const { vocabulary, ends } = byteLevelVocabulary(pieces.map(utf8), cacheBytes);
    const seen = { fired: 0, maskedWhileWaiting: 0, refused: 0 };
    const property = fc.property(cases, ({ grammar, triggers, choices }) => {
      const usable = triggers.filter((one) => {
        try {
          return Boolean(new Matcher(grammar, vocabulary, { triggers: [one] }));
        } catch (error) {
          expect((error as GrammarError).diagnostics[0].code).toBe('trigger_mismatch');
          // A refused trigger can never fire and fit.
          for (const tokens of [...pieces.keys()].map((id) => [id, ...choices.map((choice) => choice % 3)])) {
            const verdicts = tokens.map((_, last) =>
              judge(grammar, [one], pieces, tokens.slice(0, last + 1)),
            );
            expect(verdicts.some(({ hasFired, isAllowed }) => hasFired && isAllowed)).toBe(false);
          }
          seen.refused++;
          return false;
        }
      });
      if (usable.length === 0) return;

      const matcher = new Matcher(grammar, vocabulary, { triggers: usable });
      const tokens: number[] = [];
      const masks: number[][] = [];
      for (const choice of choices) {
        const { hasFired, isComplete } = judge(grammar, usable, pieces, tokens);
        const texts = [...pieces.keys()].filter(
          (id) => judge(grammar, usable, pieces, [...tokens, id]).isAllowed,
        );
        masks.push(isComplete ? [...texts, ...ends] : texts);
        expect([matcher.isTriggered, matcher.isComplete]).toEqual([hasFired, isComplete]);
        expect(allowedIds(matcher)).toEqual(masks.at(-1));
        expect([...Array(vocabulary.size).keys()].filter((id) => matcher.clone().accept(id))).toEqual(
          masks.at(-1),
        );
        if (hasFired) seen.fired++;
        else if (texts.length < pieces.length) seen.maskedWhileWaiting++;
        if (texts.length === 0) break;
        tokens.push(texts[choice % texts.length]);
        matcher.accept(tokens[tokens.length - 1]);
      }
      for (const mask of masks.slice(0, tokens.length).reverse()) {
        matcher.rollback(1);
        expect(allowedIds(matcher)).toEqual(mask);
      }
    });
    fc.assert(property, { seed: 6, numRuns });
    expect(Math.min(seen.fired, seen.maskedWhileWaiting, 10 * seen.refused)).toBeGreaterThan(numRuns / 2);
  },
  60_000,
);
