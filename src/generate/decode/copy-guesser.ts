import type { Position } from '../../grammar/matcher/position.ts';
import type { Vocabulary } from '../../grammar/index.ts';

/** How often a repeat of 1, 2, 3 and more tokens is taken to go on, until the output shows otherwise. */
const FIRST_RATES = [0.3, 0.5, 0.7, 0.85, 0.93];
/** As how many observations each of those counts. */
const FIRST_WEIGHT = 6;
const LONGEST_GUESS = 16;
const SPACE = 0x20;

/** Guesses that an output which has begun to repeat its prompt, or itself, will go on doing so. */
export class CopyGuesser {
  readonly #vocabulary: Vocabulary;
  readonly #prompt: readonly number[];
  readonly #rowCost: number;
  readonly #tallies = FIRST_RATES.map((rate) => ({ right: rate * FIRST_WEIGHT, all: FIRST_WEIGHT }));
  readonly #words = new Map<number, string>();
  /** The output whose guesses have been tallied. */
  #talliedLength = 0;

  /** `rowCost` is what one more token adds to a pass, as a share of a pass of one token. */
  constructor(vocabulary: Vocabulary, prompt: readonly number[], rowCost: number) {
    this.#vocabulary = vocabulary;
    this.#prompt = prompt;
    this.#rowCost = rowCost;
  }

  /** As many tokens as are likely to save more than they cost, and as the grammar allows from `position`. */
  guess(output: readonly number[], position: Position | undefined): number[] {
    const all = [...this.#prompt, ...output];
    this.#tally(all);
    const { from, length } = this.#repeatBefore(all, all.length);
    const tokens: number[] = [];
    let [chance, next] = [1, position];
    for (const token of length === 0 ? [] : all.slice(from, from + LONGEST_GUESS)) {
      const { right, all: count } = this.#tallyOf(length + tokens.length);
      next = next?.after(token);
      if ((chance *= right / count) <= this.#rowCost || (position && !next)) break;
      if (this.#vocabulary.isControl(token) || this.#vocabulary.isEnd(token)) break;
      tokens.push(token);
    }
    return tokens;
  }

  /** Every token of the output shows how a guess would have done, whether or not one was made. */
  #tally(all: readonly number[]): void {
    for (let at = this.#prompt.length + this.#talliedLength; at < all.length; at++) {
      const { from, length } = this.#repeatBefore(all, at);
      if (length === 0) continue;
      this.#tallyOf(length).all++;
      this.#tallyOf(length).right += Number(all[from] === all[at]);
    }
    this.#talliedLength = all.length - this.#prompt.length;
  }

  #tallyOf(length: number): { right: number; all: number } {
    return this.#tallies[Math.min(length, FIRST_RATES.length) - 1];
  }

  /** The longest stretch of the output before `end` that occurred earlier, and where that went on. */
  #repeatBefore(all: readonly number[], end: number): { from: number; length: number } {
    const most = Math.min(end - this.#prompt.length, 2 * LONGEST_GUESS);
    let best = { from: 0, length: 0 };
    for (let from = end - 1; from > 0 && best.length < most; from--) {
      let length = 0;
      while (length < most && all[from - 1 - length] === all[end - 1 - length]) length++;
      // A value starts after a quote, where its source had a space.
      if (
        length < most &&
        from > length &&
        this.#wordOf(all[from - 1 - length]) === this.#wordOf(all[end - 1 - length])
      )
        length++;
      if (length > best.length) best = { from, length };
    }
    return best;
  }

  #wordOf(token: number): string {
    let word = this.#words.get(token);
    if (word === undefined) {
      const bytes = this.#vocabulary.bytesOf(token);
      this.#words.set(token, (word = bytes.subarray(Number(bytes[0] === SPACE)).join()));
    }
    return word;
  }
}
