import { cellText } from '../columns.ts';
import { keyOf } from './compare.ts';

/** With more, they are no labels, and the table would grow with the batch. */
const MAX_LABELS = 200;

export interface Confusion {
  /** An empty one stands for no answer. */
  labels: string[];
  /** `counts[e][a]` rows expected `labels[e]` and were answered with `labels[a]`. */
  counts: number[][];
}

export class ConfusionCounter {
  /** Each label's first spelling, by its key. */
  readonly #labels = new Map<string, string>();
  readonly #counts = new Map<string, number>();

  add(wanted: unknown, given: unknown): void {
    if (this.#labels.size > MAX_LABELS) return;
    const keys = [wanted, given].map((label) => {
      const key = keyOf(label);
      if (!this.#labels.has(key)) this.#labels.set(key, cellText(label).trim());
      return key;
    });
    const pair = keys.join('\n');
    this.#counts.set(pair, (this.#counts.get(pair) ?? 0) + 1);
  }

  get table(): Confusion | undefined {
    if (this.#labels.size > MAX_LABELS) return undefined;
    const keys = [...this.#labels.keys()].sort(
      (a, b) => Number(a === '') - Number(b === '') || (a < b ? -1 : 1),
    );
    return {
      labels: keys.map((key) => this.#labels.get(key) ?? key),
      counts: keys.map((wanted) => keys.map((given) => this.#counts.get(`${wanted}\n${given}`) ?? 0)),
    };
  }
}
