import type { ChatFormat } from '../chat/chat-format.ts';
import { Matcher, type Grammar } from '../grammar/index.ts';
import { positionOf } from '../grammar/matcher.ts';
import { cacheOf } from '../grammar/vocabulary.ts';
import { Lookahead } from '../matcher/lookahead/lookahead.ts';
import { CloseInTime } from './close-in-time.ts';
import { grammarConstraint } from './constraint.ts';
import type { Guides, Job } from './job.ts';
import { JumpForward } from './jump-forward.ts';
import { lazyConstraint } from './lazy-constraint.ts';
import { noRoomError } from './no-room-error.ts';
import type { ParsedRequest } from './request.ts';

/** The parts of a job that hold its answer to a grammar. */
export function constrain(
  request: ParsedRequest,
  grammar: Grammar,
  format: ChatFormat,
  { banned, maxTokens }: { banned: ReadonlySet<number>; maxTokens: number },
): Pick<Job, 'constraint' | 'guides' | 'guidesOnceFired'> {
  const { triggers, preservedTokens } = request;
  const matcher = new Matcher(grammar, format.vocabulary, { triggers, preservedTokens });
  const lookahead = new Lookahead(cacheOf(format.vocabulary).tokens, banned);
  const encode = (text: string): number[] => format.encodeText(text);
  const mayJump = request.jumpForward && request.nProbs === undefined;
  const guidesFor = (tokensLeft: number): Guides => ({
    jumpForward: mayJump ? new JumpForward(matcher, lookahead, encode) : undefined,
    closeInTime: request.closeInTime ? CloseInTime.within(tokensLeft, matcher, lookahead) : undefined,
  });

  if (triggers.length > 0) {
    return {
      constraint: lazyConstraint(grammar, matcher, lookahead, encode),
      guidesOnceFired: (tokensLeft) => (matcher.isTriggered ? guidesFor(tokensLeft) : undefined),
    };
  }
  const guides = guidesFor(maxTokens);
  if (request.closeInTime && !guides.closeInTime)
    throw noRoomError(positionOf(matcher), lookahead, maxTokens, maxTokens < request.maxTokens);
  return { constraint: grammarConstraint(grammar, matcher, lookahead), guides };
}
