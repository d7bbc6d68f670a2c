import { adjustLogit } from './candidates.ts';
import type { SamplerSettings } from '../../request/sampler-settings.ts';

/** One character for each byte, so that string search works on tokens that split characters. */
const asBinary = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

/** "Don't repeat yourself": penalises a token by the length of the earlier run that it would go on repeating. */
export class Dry {
  readonly #settings: SamplerSettings;
  readonly #bytesOf: (token: number) => Uint8Array;
  readonly #breakers: string[];
  readonly #longestBreaker: number;
  readonly #history: number[] = [];
  /** The tokens seen that hold a whole breaker. They are never penalised. */
  readonly #exempt = new Set<number>();
  /** The end of the text, in which a breaker may have begun. */
  #tail = '';
  #sinceBreaker = 0;

  constructor(settings: SamplerSettings, bytesOf: (token: number) => Uint8Array) {
    const encoder = new TextEncoder();
    this.#settings = settings;
    this.#bytesOf = bytesOf;
    this.#breakers = settings.drySequenceBreakers
      .filter(Boolean)
      .map((text) => asBinary(encoder.encode(text)));
    this.#longestBreaker = this.#breakers.reduce((most, { length }) => Math.max(most, length), 1);
  }

  accept(token: number): void {
    const piece = asBinary(this.#bytesOf(token));
    const text = this.#tail + piece;
    const endsInPiece = (breaker: string): boolean =>
      text.includes(breaker, this.#tail.length - breaker.length + 1);
    this.#history.push(token);
    this.#sinceBreaker = this.#breakers.some(endsInPiece) ? 0 : this.#sinceBreaker + 1;
    if (this.#breakers.some((breaker) => piece.includes(breaker))) this.#exempt.add(token);
    this.#tail = text.slice(-this.#longestBreaker);
  }

  apply(logits: Float32Array): void {
    const { dryMultiplier, dryBase, dryAllowedLength, dryPenaltyLastN } = this.#settings;
    if (this.#sinceBreaker < dryAllowedLength) return;
    const newestFirst = this.#history.slice(dryPenaltyLastN === -1 ? 0 : -dryPenaltyLastN).reverse();
    const repeats = prefixRepeats(newestFirst);
    const longestRuns = new Map<number, number>();
    for (let back = 1; back < newestFirst.length; back++) {
      const run = Math.min(repeats[back], this.#sinceBreaker);
      const follower = newestFirst[back - 1];
      if (run >= dryAllowedLength && run >= (longestRuns.get(follower) ?? 0)) longestRuns.set(follower, run);
    }
    for (const [id, run] of longestRuns) {
      if (this.#exempt.has(id)) continue;
      adjustLogit(logits, id, logits[id] - dryMultiplier * dryBase ** (run - dryAllowedLength));
    }
  }
}

/** For each offset from 1, how many items from there on equal the first ones: the Z algorithm, in linear time. */
function prefixRepeats(items: readonly number[]): Int32Array {
  const lengths = new Int32Array(items.length);
  for (let at = 1, from = 0, to = 0; at < items.length; at++) {
    let length = at < to ? Math.min(to - at, lengths[at - from]) : 0;
    while (at + length < items.length && items[length] === items[at + length]) length++;
    lengths[at] = length;
    if (at + length > to) [from, to] = [at, at + length];
  }
  return lengths;
}
