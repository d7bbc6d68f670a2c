import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { RegularJudge } from '../../automata/regular-judge.ts';
import { readRegex } from './index.ts';
import { allTexts, hostVerdict, regexes } from './testing/random-regexes.ts';
import { walker } from './testing/walks.ts';

const TEXTS = [
  ...allTexts('ab', 5),
  ...allTexts('ab-\n', 3),
  ...allTexts('aAK\u212aſ1 É\u2028😀😎', 2),
  'a😀b',
];
const walks = fc.array(fc.array(fc.nat(), { maxLength: 8 }), { minLength: 6, maxLength: 6 });
const flagSets = fc.subarray(['i', 'm', 's']).map((flags) => flags.join(''));

describe.each(['whole', 'anywhere'] as const)('matching %s', (match) => {
  describe.each([true, false])('with the u flag: %s', (unicode) => {
    it.each(['none', 'anchors', 'lookaheads', 'all'] as const)(
      'agrees with RegExp on assertions: %s',
      (kinds) => {
        const property = fc.property(regexes(kinds, unicode), flagSets, walks, (source, modes, picks) => {
          const flags = modes + (unicode ? 'u' : '');
          const { expression } = readRegex(source, { flags, match });
          fc.pre(expression !== undefined);
          const isMatch = hostVerdict(source, flags, match);

          // Wherever the expression leads, it leads on to a match.
          expect(picks.flatMap(walker(expression)).filter((text) => !isMatch(text))).toEqual([]);

          const judge = new RegularJudge();
          const mayNarrow = (text) => !unicode && expression.kind !== 'machine' && /[😀😎]/u.test(text);
          const isWrong = (text) =>
            judge.matches(expression, text) ? !isMatch(text) : isMatch(text) && !mayNarrow(text);
          expect(TEXTS.filter(isWrong)).toEqual([]);
        });
        fc.assert(property, { seed: 20, numRuns: 150, maxSkipsPerRun: 0.05 });
      },
    );
  });
});
