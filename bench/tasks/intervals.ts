import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';

/** Holds the true score with a chance of 95%. */
export type Interval = [low: number, high: number];

const Z = 1.96;
const RESAMPLES = 2000;

/** Wilson's interval, which stays honest at a share of 0 or 1. */
export function intervalOfShare(share: number, count: number): Interval {
  const pull = Z ** 2 / count;
  const centre = (share + pull / 2) / (1 + pull);
  const reach = (Z * Math.sqrt((share * (1 - share) + pull / 4) / count)) / (1 + pull);
  return [Math.max(0, centre - reach), Math.min(1, centre + reach)];
}

/** A percentile bootstrap over rows, for a score that is no plain share. */
export function intervalByResampling<Item>(items: Item[], scoreOf: (sample: Item[]) => number): Interval {
  const generator = mersenne(1);
  const resample = (): Item[] => items.map(() => items[uniformInt(generator, 0, items.length - 1)]);
  const scores = Float64Array.from({ length: RESAMPLES }, () => scoreOf(resample())).sort();
  return [scores[RESAMPLES * 0.025], scores[RESAMPLES * 0.975 - 1]];
}
