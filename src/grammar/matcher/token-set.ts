import type { Meter } from '../automata/meter.ts';

/** Few tokens as a list of ids, or many as mask words. */
export type TokenSet = Int32Array | Uint32Array;

export function isDense(set: TokenSet): set is Uint32Array {
  return set instanceof Uint32Array;
}

export function merge(words: Uint32Array, set: TokenSet): void {
  if (isDense(set)) for (let word = 0; word < set.length; word++) words[word] |= set[word];
  else setBits(words, set, 0, set.length);
}

export function setBits(words: Uint32Array, ids: Int32Array, from: number, to: number): void {
  for (let i = from; i < to; i++) words[ids[i] >> 5] |= 1 << ids[i];
}

export function clearBits(words: Uint32Array, ids: Int32Array, from: number, to: number): void {
  for (let i = from; i < to; i++) words[ids[i] >> 5] &= ~(1 << ids[i]);
}

/** The index of the first word that has a token, or the number of words. */
export function firstUsedWord(words: Uint32Array): number {
  let word = 0;
  while (word < words.length && words[word] === 0) word++;
  return word;
}

export function bytesHeldBy(set: TokenSet): number {
  return set.byteLength + 200;
}

/** Gathers one set at a time in a reused mask. */
export class TokenSetBuilder {
  readonly words: Uint32Array;
  /** Of the bits set, at most. */
  #count = 0;
  readonly #ids: Int32Array;
  readonly #meter: Meter;

  constructor(wordCount: number, meter: Meter) {
    this.words = new Uint32Array(wordCount);
    // Setting a bit costs about as much as merging three words.
    this.#ids = new Int32Array(wordCount / 3);
    this.#meter = meter;
  }

  startFrom(set?: TokenSet): void {
    if (set && isDense(set)) {
      this.words.set(set);
      this.#count = 32 * set.length;
      return;
    }
    this.words.fill(0);
    this.#count = 0;
    if (set) this.add(set, 0, set.length);
  }

  add(ids: Int32Array, from: number, to: number): void {
    setBits(this.words, ids, from, to);
    this.#count += to - from;
  }

  intersect(a: TokenSet, b: TokenSet): TokenSet | undefined {
    if (!isDense(b)) {
      this.startFrom(b);
      b = this.words.slice();
    }
    this.startFrom(a);
    keepCommon(this.words, b);
    return this.finish();
  }

  /** Undefined if it is empty. */
  finish(): TokenSet | undefined {
    const { words } = this;
    if (this.#count === 0 || firstUsedWord(words) === words.length) return undefined;
    const set =
      this.#count > this.#ids.length ? words.slice() : this.#ids.slice(0, listBits(words, this.#ids));
    this.#meter.hold(bytesHeldBy(set), true);
    return set;
  }
}

/** Gives their number. */
function listBits(words: Uint32Array, ids: Int32Array): number {
  let count = 0;
  for (let word = 0; word < words.length; word++) {
    for (let bits = words[word]; bits !== 0; bits &= bits - 1)
      ids[count++] = 32 * word + 31 - Math.clz32(bits & -bits);
  }
  return count;
}

function keepCommon(words: Uint32Array, others: Uint32Array): void {
  for (let word = 0; word < words.length; word++) words[word] &= others[word];
}
