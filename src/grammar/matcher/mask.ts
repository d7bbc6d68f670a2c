import { setBits } from './token-set.ts';

const NO_IDS = new Int32Array(0);

/** Some tokens, as words that many masks share and a few more ids. */
export class Mask {
  readonly #words: Uint32Array;
  readonly #ids: Int32Array;
  readonly #from: number;
  readonly #to: number;

  constructor(words: Uint32Array, ids: Int32Array = NO_IDS, from = 0, to = 0) {
    this.#words = words;
    this.#ids = ids;
    this.#from = from;
    this.#to = to;
  }

  /** Sets bit `id & 31` of word `id >> 5` for each of its tokens, and clears the others. */
  paint(words: Uint32Array): void {
    words.set(this.#words);
    setBits(words, this.#ids, this.#from, this.#to);
  }
}
