import { invalidRequest } from '../../request/check-fields.ts';
import { EngineError } from '../../request/engine-error.ts';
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
  // Then length is not what stands in the way.
  if (isInReach && !shortest) {
    return lookahead.banned.size > 0 && new Lookahead(lookahead.table).plan(start, reach)
      ? invalidRequest('"logitBias" bans tokens without which no answer was found that fits the constraint.')
      : grammarError('vocabulary_dead_end', 'No sentence was found that this vocabulary has the tokens for.');
  }
  const tokens = `${limit} ${limit === 1 ? 'token' : 'tokens'}`;
  const room = isContext ? `the ${tokens} that the prompt leaves of the context` : `"maxTokens" of ${limit}`;
  const needed = shortest ? ` The shortest found takes ${shortest.length}.` : '';
  const remedy = isContext ? 'Shorten the prompt or raise "contextSize"' : 'Raise it';
  return new EngineError(
    'limit_too_small',
    `No whole answer was found that fits ${room}.${needed} ${remedy}.`,
  );
}
