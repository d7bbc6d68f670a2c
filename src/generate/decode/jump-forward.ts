import type { AnswerMatcher } from './answer-matcher.ts';
import { fragmentTokens } from './fragment-tokens.ts';

/**
 * Tokens that need not be asked of the model after the output `written`, because the grammar leaves it no choice.
 * More may be forced once these have been accepted.
 */
export function forcedTokens(matcher: AnswerMatcher, written: readonly number[]): number[] {
  const { lookahead } = matcher.setting;
  const reference = lookahead.forcedReference(matcher.position);
  const tokens = reference === undefined ? forcedText(matcher, written) : [reference];
  // The sampler then finds another spelling, or reports that the bans leave none.
  const firstBanned = tokens.findIndex((token) => lookahead.banned.has(token));
  return firstBanned === -1 ? tokens : tokens.slice(0, firstBanned);
}

/** Whether the model could only write an end token now. */
export function isEndForced(matcher: AnswerMatcher): boolean {
  const { table, banned } = matcher.setting.lookahead;
  return matcher.isExhausted && table.ends.some((end) => !banned.has(end));
}

/** Holds back the last tokens where the model might write a longer one, such as `orderId` for `order`. */
function forcedText({ position, setting }: AnswerMatcher, written: readonly number[]): number[] {
  const { lookahead, encode } = setting;
  const { bytes, settledBytes } = lookahead.forcedText(position);
  if (settledBytes === 0) return [];
  let end = 0;
  return fragmentTokens(lookahead.table, encode, written, bytes).filter(
    (token) => (end += lookahead.table.bytesOf(token).length) <= settledBytes,
  );
}
