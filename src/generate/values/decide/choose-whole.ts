import { Role } from '../../../grammar/vocabulary/token-table.ts';
import { sharedLength } from '../../decode/model-reader.ts';
import { wholeScores } from '../../decode/whole-scores.ts';
import { logSum, type ModelOdds } from '../../sampling/odds.ts';
import { TERMINATORS, type Cursor } from '../cursor.ts';
import type { Decision } from './decision.ts';

/** An option whose start is already 150 times less likely than the best whole one is not read on. */
const MARGIN = 5;
const MOST_READ = 32;
/** How many of the likeliest tokens are searched for ways to end an option. */
const ENDINGS = 200;

/** Chooses one of several outputs by its whole probability, in the tokenizer's own tokens. */
export async function chooseWhole<Option extends { cursor: Cursor }>(
  { job, model, ledger }: Decision,
  options: readonly Option[],
  areLabels = false,
): Promise<{ option: Option; confidence: number }> {
  if (options.length === 1) return { option: options[0], confidence: 1 };
  const { table } = ledger.end.lookahead;
  const kept = ledger.keptBy(options.map(({ cursor }) => cursor));
  const before = ledger.tokensUpTo(kept);
  const spellings = options.map(({ cursor }) => {
    const tokens = ledger.tokensOf(cursor, kept).slice(0, model.room - kept);
    const { last, offset } = cursor.place;
    const isBare = tokens.length === 0 || (last?.to === offset && last.isScalar && !last.place.closer);
    // The last token may merge with what follows it, as `"` does in `",`.
    return isBare ? { tokens } : { tokens: tokens.slice(0, -1), last: tokens.at(-1) };
  });
  const ending = (odds: ModelOdds, index: number): number => {
    const { last } = spellings[index];
    const start = last === undefined ? undefined : table.bytesOf(last);
    const ends = (token: number): boolean =>
      start
        ? sharedLength(table.bytesOf(token), start) === start.length
        : table.roles[token] === Role.End ||
          TERMINATORS.includes(String.fromCharCode(table.bytesOf(token)[0]));
    const certain = last === undefined ? table.ends : [last];
    const tokens = new Set([
      ...certain,
      ...odds
        .top(ENDINGS)
        .map(({ token }) => token)
        .filter(ends),
    ]);
    return logSum([...tokens].map((token) => odds.logprobOf(token)));
  };
  const continuations = spellings.map(({ tokens }) => tokens);
  const wholes = await wholeScores(model, before, continuations, {
    ending,
    margin: MARGIN,
    mostRead: MOST_READ,
    areLabels,
  });
  const scores = wholes.map(({ score }) => score);
  const chosen = job.start.sampler.drawAmong(scores);
  return { option: options[chosen], confidence: Math.exp(scores[chosen] - logSum(scores)) || 0 };
}
