import type { Lexeme } from './lexemes.ts';

export const EMPTY_HASH = 0;
/** All spellings of a double agree in this many significant digits with one of its near neighbours. */
export const SURE_DIGITS = 14;
const NEIGHBOURS = [1 - 2e-15, 1, 1 + 2e-15];
const PYTHON_WORDS: Record<string, string> = { true: 'True', false: 'False', null: 'None' };

/** Small enough for a `Set` to hold without boxing. */
export function hashAfter(hash: number, unit: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ (unit + 1), 0x2c1b3c6d) >>> 2;
}

export function hashOf(text: string, hash = EMPTY_HASH): number {
  for (let i = 0; i < text.length; i++) hash = hashAfter(hash, text.charCodeAt(i));
  return hash;
}

/** Of a lexeme that has ended. No byte is 256. */
export const hashOfWhole = (text: string): number => hashAfter(hashOf(text), 256);

export const DIGITS_HASH = hashOf('digits');

/**
 * Hashes of the starts of all the strings, keys, words and numbers in some values. Text with a start that is not here
 * is part of none of those values. Extra hashes cost only time, so the forks of one output share their traces.
 */
export class Traces {
  /** The most lexemes in one value. */
  longest = 0;
  readonly #hashes = new Set([EMPTY_HASH]);
  readonly #counts = new Map<string, number[]>();

  /** Where a whole value has come in some fork, counting from 1. */
  countsOf(value: string): readonly number[] {
    return this.#counts.get(value) ?? [];
  }

  has(hash: number): boolean {
    return this.#hashes.has(hash);
  }

  /** `stringEnd` closes a string, and cannot be told from more of the string until it is complete. */
  add(value: string, count: number, last: Lexeme | undefined, stringEnd: string): void {
    if (!this.countsOf(value).includes(count)) this.#counts.set(value, this.countsOf(value).concat(count));
    this.longest = Math.max(this.longest, last?.count ?? 0);
    for (let lexeme = last; lexeme; lexeme = lexeme.previous) {
      const { kind, text } = lexeme;
      this.#hashes.add(hashOfWhole(text));
      this.#addStarts(text + stringEnd, EMPTY_HASH);
      if (kind === 'word') this.#addStarts(PYTHON_WORDS[text], EMPTY_HASH);
      if (kind !== 'number') continue;
      for (const factor of NEIGHBOURS) {
        const digits = Math.abs(factor * Number(text)).toExponential(SURE_DIGITS + 2);
        this.#addStarts(digits.replace('.', '').slice(0, SURE_DIGITS), DIGITS_HASH);
      }
    }
  }

  #addStarts(text: string, hash: number): void {
    for (let i = 0; i < text.length; i++) this.#hashes.add((hash = hashAfter(hash, text.charCodeAt(i))));
  }
}
