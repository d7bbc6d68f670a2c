import { modelOdds, type ModelOdds } from '../sampling/odds.ts';
import { sharedLength, type ModelReader } from './model-reader.ts';

export interface ScoringOptions {
  /** The log-probability that the continuation at `index` ends there, given the odds of the token after it. */
  ending?: (odds: ModelOdds, index: number) => number;
  /** A continuation whose start already lies this far below the best whole one is not read on. */
  margin?: number;
  /** The most continuations that are read, the most promising first. */
  mostRead?: number;
}

interface Entry {
  index: number;
  tokens: readonly number[];
  /** How many of its tokens are in `logprob`. */
  known: number;
  logprob: number;
}

/**
 * The log-probability of each continuation of the output `before`, or -Infinity for one that was not read.
 * Each takes at most one pass, and what they share is read once.
 */
export async function wholeScores(
  model: ModelReader,
  before: readonly number[],
  continuations: readonly (readonly number[])[],
  { ending, margin = Infinity, mostRead = Infinity }: ScoringOptions = {},
): Promise<number[]> {
  const scores = continuations.map(() => -Infinity);
  const open = new Set(
    continuations.map((tokens, index): Entry => ({ index, tokens, known: 0, logprob: 0 })),
  );
  let best = -Infinity;

  /** Adds what the odds after the first `depth` of `path` say of each open continuation. */
  const learn = (path: readonly number[], depth: number, logits: Float32Array): void => {
    const odds = modelOdds(logits);
    for (const entry of open) {
      if (entry.known !== depth || sharedLength(entry.tokens, path) < depth) continue;
      const hasToken = depth < entry.tokens.length;
      entry.logprob += hasToken ? odds.logprobOf(entry.tokens[depth]) : (ending?.(odds, entry.index) ?? 0);
      entry.known++;
      if (entry.known < entry.tokens.length + (ending ? 1 : 0)) continue;
      open.delete(entry);
      best = Math.max(best, (scores[entry.index] = entry.logprob));
    }
  };

  learn([], 0, (await model.read(before))[0]);
  for (let count = 0; open.size > 0 && count < mostRead; count++) {
    const { tokens, known, logprob } = [...open].reduce((a, b) => (b.logprob > a.logprob ? b : a));
    if (logprob < best - margin) break;
    const path = ending ? tokens : tokens.slice(0, -1);
    const rows = await model.read([...before, ...path], path.length - known + 1);
    rows.forEach((logits, row) => learn(path, known + row, logits));
  }
  return scores;
}
