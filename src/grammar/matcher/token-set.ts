import type { Meter } from '../automata/meter.ts';

/** Few tokens as a list of ids, or many as mask words. */
export type TokenSet = readonly number[] | Int32Array | Uint32Array;

export function isDense(set: TokenSet): set is Uint32Array {
  return set instanceof Uint32Array;
}

/** Writes the union of `sets` into `mask`. One dense set is a copy. */
export function paint(mask: Uint32Array, sets: readonly TokenSet[]): void {
  const copied = sets.find(isDense);
  if (copied) mask.set(copied);
  else mask.fill(0);
  for (let i = 0; i < sets.length; i++) if (sets[i] !== copied) merge(mask, sets[i]);
}

function merge(mask: Uint32Array, set: TokenSet): void {
  if (isDense(set)) for (let word = 0; word < set.length; word++) mask[word] |= set[word];
  else for (let i = 0; i < set.length; i++) mask[set[i] >> 5] |= 1 << set[i];
}

export function clearBits(mask: Uint32Array, ids: Int32Array, from: number, to: number): void {
  for (let i = from; i < to; i++) mask[ids[i] >> 5] &= ~(1 << ids[i]);
}

export function bytesHeldBy(set: TokenSet): number {
  return isDense(set) ? set.byteLength + 200 : 8 * set.length + 32;
}

/** Gathers one set at a time in a reused mask. */
export class TokenSetBuilder {
  readonly words: Uint32Array;
  /** Of the bits set, at most. */
  count = 0;
  readonly #meter: Meter;

  constructor(wordCount: number, meter: Meter) {
    this.words = new Uint32Array(wordCount);
    this.#meter = meter;
  }

  clear(): void {
    this.words.fill(0);
    this.count = 0;
  }

  addAll(set: TokenSet): void {
    merge(this.words, set);
    this.count += isDense(set) ? 32 * set.length : set.length;
  }

  /** Undefined if it is empty. */
  finish(): TokenSet | undefined {
    const { words } = this;
    let word = this.count === 0 ? words.length : 0;
    while (word < words.length && words[word] === 0) word++;
    if (word === words.length) return undefined;
    // Setting a bit costs about as much as merging three words.
    const set = 3 * this.count > words.length ? words.slice() : idsIn(words, word);
    this.#meter.hold(bytesHeldBy(set), true);
    return set;
  }
}

function idsIn(words: Uint32Array, firstWord: number): number[] {
  const ids: number[] = [];
  for (let word = firstWord; word < words.length; word++) {
    for (let bits = words[word]; bits !== 0; bits &= bits - 1)
      ids.push(32 * word + 31 - Math.clz32(bits & -bits));
  }
  return ids;
}
