import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

/** Seeded draws. */
export class Dice {
  readonly #generator: ReturnType<typeof mersenne>;

  constructor(seed: number) {
    this.#generator = mersenne(seed);
  }

  chance(probability: number): boolean {
    return uniformFloat64(this.#generator) < probability;
  }

  /** An integer; both bounds are included. */
  between(low: number, high: number): number {
    return low + Math.floor(uniformFloat64(this.#generator) * (high - low + 1));
  }

  pick<Item>(items: readonly Item[], weightOf: (item: Item) => number = () => 1): Item {
    const weights = items.map(weightOf);
    let left = uniformFloat64(this.#generator) * weights.reduce((sum, weight) => sum + weight, 0);
    return items.find((_, index) => (left -= weights[index]) < 0) ?? items[items.length - 1];
  }
}
