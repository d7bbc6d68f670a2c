import { constraintOf } from '../grammar/grammar.ts';
import type { Grammar, Matcher } from '../grammar/index.ts';
import { positionOf } from '../grammar/matcher.ts';
import type { Lookahead } from '../matcher/lookahead/lookahead.ts';
import { afterText } from '../matcher/triggers/replay.ts';
import { verbatimDecoder } from '../matcher/utf8.ts';
import type { Constraint } from './constraint.ts';
import { fragmentTokens, type Encode } from './fragment-tokens.ts';

/** A grammar that waits for a trigger. Its answers are free text, then perhaps a sentence. */
export function lazyConstraint(
  grammar: Grammar,
  matcher: Matcher,
  lookahead: Lookahead,
  encode: Encode,
): Constraint {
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
    // Asked just after the trigger has fired: the shortest end of the output that leads to the matcher's state.
    textAtStart() {
      if (!matcher.isTriggered) return undefined;
      const bytes = Uint8Array.from(accepted.flatMap((token) => [...table.bytesOf(token)]));
      const { automaton, state } = positionOf(matcher).locate();
      const start = automaton.start(constraintOf(grammar));
      const found = bytes.findLastIndex((_, at) => afterText(automaton, start, bytes.subarray(at)) === state);
      // A token reference is matched by the token, not by its bytes.
      const read = found === -1 ? table.bytesOf(accepted[accepted.length - 1]) : bytes.subarray(found);
      return verbatimDecoder().decode(read, { stream: true });
    },
  };
}
