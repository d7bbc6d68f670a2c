import type { Matcher } from '../grammar/index.ts';
import { positionOf } from '../grammar/matcher.ts';
import type { Lookahead } from '../matcher/lookahead/lookahead.ts';
import type { Constraint } from './constraint.ts';
import { fragmentTokens, type Encode } from './fragment-tokens.ts';

/** A grammar that waits for a trigger. Its answers are free text, then perhaps a sentence. */
export function lazyConstraint(matcher: Matcher, lookahead: Lookahead, encode: Encode): Constraint {
  const { table } = lookahead;
  const accepted: number[] = [];
  return {
    mask: () => matcher.mask(),
    accept: (token) => matcher.accept(token) && accepted.push(token) > 0,
    isComplete: () => matcher.isComplete,
    isExhausted: () => matcher.isTriggered && lookahead.isFinished(positionOf(matcher)),
    // Only a matcher knows where the grammar began, so one is taken back to where the text was cut.
    isSentence(text) {
      const bytes = new TextEncoder().encode(text);
      let [kept, end] = [0, 0];
      while (kept < accepted.length && end + table.bytesOf(accepted[kept]).length <= bytes.length)
        end += table.bytesOf(accepted[kept++]).length;
      const rewound = matcher.clone();
      rewound.rollback(accepted.length - kept);
      if (end === bytes.length) return rewound.isComplete;
      const rest = fragmentTokens(table, encode, accepted.slice(0, kept), bytes.subarray(end));
      return rest.length > 0 && rest.every((token) => rewound.accept(token)) && rewound.isComplete;
    },
  };
}
