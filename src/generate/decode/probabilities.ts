import type { Vocabulary } from '../../grammar/index.ts';
import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import type { Odds } from '../sampling/odds.ts';
import type { Sampler } from '../sampling/sampler.ts';
import type { OutputToken, TokenProbability } from '../../request/result.ts';

/** JSON has no -Infinity. OpenAI's API writes this in its place. */
const LEAST_LOGPROB = -9999;

const decoder = verbatimDecoder();

/** How likely a token was, with the `count` likeliest of its step. */
export function probabilityOf(token: number, odds: Odds, count: number, vocabulary: Vocabulary): OutputToken {
  const describe = (id: number, logprob: number): TokenProbability => {
    const bytes = vocabulary.bytesOf(id);
    return { id, text: decoder.decode(bytes), bytes: [...bytes], logprob: Math.max(logprob, LEAST_LOGPROB) };
  };
  const top = odds.top(count).map((other) => describe(other.token, other.logprob));
  return { ...describe(token, odds.logprobOf(token)), top };
}

/** `sampler` is given if it drew at this step. */
export function oddsAfterSampling(token: number, sampler: Sampler | false): Odds {
  const odds = sampler && sampler.lastOdds();
  if (odds && odds.logprobOf(token) > -Infinity) return odds;
  // A token that was forced, or steered to, was certain.
  return { logprobOf: () => 0, top: (count) => [{ token, logprob: 0 }].slice(0, count) };
}
