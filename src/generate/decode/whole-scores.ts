import { logSum, modelOdds, type ModelOdds } from '../sampling/odds.ts';
import { sharedLength, type ModelReader } from './model-reader.ts';

export interface ScoringOptions {
  /** The log-probability that the continuation at `index` ends there, given the odds of the token after it. */
  ending?: (odds: ModelOdds, index: number) => number;
  /** A continuation whose start already lies this far below the best whole one is not read on. */
  margin?: number;
  /** The most continuations that are read, the most promising first. */
  mostRead?: number;
  /** Whether the answer is taken to be one of them, so that what matters is mostly how the model picks among them. */
  areLabels?: boolean;
}

export interface WholeScore {
  /** The model's own, for all of the continuation. */
  logprob: number;
  /** What continuations are compared by. It is `logprob`, unless they are labels. */
  score: number;
}

interface Entry extends WholeScore {
  index: number;
  tokens: readonly number[];
  /** How many of its tokens have been scored. */
  known: number;
}

/**
 * How much it counts against a label that the model would rather have left all the labels on the way. In full, a
 * label that is easy to finish beats a long or oddly spelt one whatever the text says. A quarter did best on the tasks tried.
 */
const WEIGHT_OF_STRAYING = 0.25;

/**
 * Scores each continuation of the output `before`, with -Infinity for one that was not read.
 * Each takes at most one pass, and what they share is read once.
 */
export async function wholeScores(
  model: ModelReader,
  before: readonly number[],
  continuations: readonly (readonly number[])[],
  { ending, margin = Infinity, mostRead = Infinity, areLabels = false }: ScoringOptions = {},
): Promise<WholeScore[]> {
  const scores = continuations.map((): WholeScore => ({ logprob: -Infinity, score: -Infinity }));
  const open = new Set(
    continuations.map((tokens, index): Entry => ({ index, tokens, known: 0, logprob: 0, score: 0 })),
  );
  let best = -Infinity;

  /** Adds what the odds after the first `depth` of `path` say of each open continuation. */
  const learn = (path: readonly number[], depth: number, logits: Float32Array): void => {
    const odds = modelOdds(logits);
    const here = [...open].filter(
      ({ tokens, known }) => known === depth && sharedLength(tokens, path) >= depth,
    );
    const steps = here.map(({ tokens, index }) =>
      depth < tokens.length ? odds.logprobOf(tokens[depth]) : (ending?.(odds, index) ?? 0),
    );
    // Continuations that go on with one token are one branch, and each that ends here is its own.
    const branches = new Map(here.map(({ tokens, index }, at) => [tokens.at(depth) ?? ~index, steps[at]]));
    const forgiven = areLabels ? (1 - WEIGHT_OF_STRAYING) * logSum([...branches.values()]) : 0;
    for (const [at, entry] of here.entries()) {
      entry.logprob += steps[at];
      entry.score += steps[at] === -Infinity ? steps[at] : steps[at] - forgiven;
      entry.known++;
      if (entry.known < entry.tokens.length + (ending ? 1 : 0)) continue;
      open.delete(entry);
      scores[entry.index] = entry;
      best = Math.max(best, entry.score);
    }
  };

  learn([], 0, (await model.read(before))[0]);
  for (let count = 0; open.size > 0 && count < mostRead; count++) {
    const { tokens, known, score } = [...open].reduce((a, b) => (b.score > a.score ? b : a));
    if (score < best - margin) break;
    const path = ending ? tokens : tokens.slice(0, -1);
    const rows = await model.read([...before, ...path], path.length - known + 1);
    rows.forEach((logits, row) => learn(path, known + row, logits));
  }
  return scores;
}
