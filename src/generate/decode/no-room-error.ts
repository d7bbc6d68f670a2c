import { field, invalidRequest, WordedError, words } from '../../request/wording.ts';
import { grammarError } from '../../grammar/ir/diagnostic.ts';
import { Lookahead } from '../../grammar/matcher/lookahead/lookahead.ts';
import type { Position } from '../../grammar/matcher/position.ts';

/** Sentences up to this many bytes are sought past the limit, only to tell the caller what would do. */
const LONGEST_REPORTED = 4096;

/** Why no sentence was found within `limit` tokens. The search can miss one, so it never says that none exists. */
export function noRoomError(start: Position, lookahead: Lookahead, limit: number, isContext: boolean): Error {
  const reach = Math.max(limit, LONGEST_REPORTED);
  const isInReach = lookahead.estimatedBytes(start) <= reach;
  const shortest = lookahead.plan(start, limit) ?? (isInReach ? lookahead.plan(start, reach) : undefined);
  if (!shortest && lookahead.hasGivenUp(start)) {
    return new WordedError(
      'limit_too_small',
      words`The search for a whole answer that fits ${limit.toLocaleString('en')} tokens passed its work limit, as it does where many hundreds of items must all differ. Ask for fewer, or turn ${field('closeInTime')} off to do without the search.`,
    );
  }
  // Then length is not what stands in the way.
  if (isInReach && !shortest) {
    return lookahead.banned.size > 0 && new Lookahead(lookahead.table).plan(start, reach)
      ? invalidRequest(
          words`${field('logitBias')} bans tokens without which no answer was found that fits the constraint.`,
        )
      : grammarError('vocabulary_dead_end', 'No sentence was found that this vocabulary has the tokens for.');
  }
  const tokens = `${limit} ${limit === 1 ? 'token' : 'tokens'}`;
  const room = isContext
    ? `the ${tokens} that the prompt leaves of the context`
    : words`${field('maxTokens')} of ${limit}`;
  const needed = shortest ? ` The shortest found takes ${shortest.length}.` : '';
  const remedy = isContext ? words`Shorten the prompt or raise ${field('contextSize')}` : 'Raise it';
  return new WordedError(
    'limit_too_small',
    words`No whole answer was found that fits ${room}.${needed} ${remedy}.`,
    isContext ? undefined : ['maxTokens'],
  );
}
