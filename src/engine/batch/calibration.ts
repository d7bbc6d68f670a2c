import { logSum } from '../../generate/sampling/odds.ts';
import type { RowResult } from './batch.ts';

type Probabilities = Record<string, number>;

/** The row with the likeliest choice as its value. */
function withChoice({ input, status, overruled }: RowResult, probabilities: Probabilities): RowResult {
  const [value, confidence] = Object.entries(probabilities).reduce((best, next) =>
    next[1] > best[1] ? next : best,
  );
  return { input, status, value, confidence, probabilities, overruled };
}

/** A probability of 0 has no logarithm. */
const logOf = (probability: number): number => Math.log(Math.max(probability, Number.MIN_VALUE));

/**
 * Batch calibration (Zhou et al., arXiv 2309.17249): a choice's mean score over the batch measures how far the
 * prompt alone leans to it, so that mean is taken from its score in each row. `add` every row, then `apply` to each.
 */
export class Calibration {
  readonly #sums = new Map<string, number>();
  #count = 0;

  add({ probabilities }: RowResult): void {
    if (!probabilities) return;
    this.#count++;
    for (const [choice, probability] of Object.entries(probabilities)) {
      this.#sums.set(choice, (this.#sums.get(choice) ?? 0) + logOf(probability));
    }
  }

  apply(row: RowResult): RowResult {
    // A lone row is its own mean, and would be left with nothing to choose by.
    if (!row.probabilities || this.#count < 2) return row;
    const scores = Object.entries(row.probabilities).map(
      ([choice, probability]) =>
        [choice, logOf(probability) - (this.#sums.get(choice) ?? 0) / this.#count] as const,
    );
    const total = logSum(scores.map(([, score]) => score));
    return withChoice(
      row,
      Object.fromEntries(scores.map(([choice, score]) => [choice, Math.exp(score - total)])),
    );
  }
}
