import type { IntList } from '../automata/int-list.ts';
import type { Meter } from '../automata/meter.ts';
import { TupleInterner } from '../automata/tuple-interner.ts';
import { bytesHeldBy, isDense, merge, type TokenSet } from './token-set.ts';

/** A union of lists is made once this many states have wanted it. */
const FEWEST_USES = 6;
const ENTRY_BYTES = 100;

/**
 * Most masks have the same few large sets, such as blanks, digits and the ends of a string. Copying their union is
 * several times quicker than setting their bits again.
 */
export class LargeSets {
  readonly #none: Uint32Array;
  readonly #meter: Meter;
  readonly #sets: TokenSet[] = [];
  readonly #indices = new Map<TokenSet, number>();
  readonly #combinations = new TupleInterner();
  readonly #uses: number[] = [];
  readonly #unions = new Map<number, Uint32Array>();

  constructor(wordCount: number, meter: Meter) {
    this.#none = new Uint32Array(wordCount);
    this.#meter = meter;
  }

  indexOf(set: TokenSet): number {
    let index = this.#indices.get(set);
    if (index === undefined) this.#indices.set(set, (index = this.#sets.push(set) - 1));
    return index;
  }

  /** Words that hold the sets with these indices, except for any tokens that it adds to `ids`. */
  unite(indices: IntList, ids: IntList): Uint32Array {
    indices.moveDistinct(0, 0);
    for (let i = 0; i < indices.length; i++) this.#combinations.push(indices.items[i]);
    const combination = this.#combinations.intern();
    return this.#unions.get(combination) ?? this.#uniteAnew(combination, indices, ids);
  }

  #uniteAnew(combination: number, indices: IntList, ids: IntList): Uint32Array {
    const sets = Array.from(indices.items.subarray(0, indices.length), (index) => this.#sets[index]);
    if (combination === this.#uses.length) {
      this.#uses.push(0);
      this.#meter.hold(ENTRY_BYTES, true);
    }
    const dense = sets.filter(isDense);
    const [base = this.#none] = dense;
    const others = sets.filter((set) => set !== base);
    if (others.length > 0 && dense.length < 2 && ++this.#uses[combination] < FEWEST_USES) {
      for (const set of others) ids.append(set as Int32Array, 0, set.length);
      return base;
    }
    const words = others.length > 0 ? base.slice() : base;
    for (const set of others) merge(words, set);
    if (words !== base) this.#meter.hold(bytesHeldBy(words), true);
    this.#unions.set(combination, words);
    return words;
  }
}
