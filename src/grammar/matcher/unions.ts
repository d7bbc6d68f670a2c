import type { Meter } from '../automata/meter.ts';
import { bytesHeldBy, paint, type TokenSet } from './token-set.ts';

/** Smaller sets are painted sooner than they are looked up. */
const FEWEST_PACKED = 24;
/** A union is made once this many states have wanted it. */
const FEWEST_USES = 4;
const ENTRY_BYTES = 300;

/** For a set that serves many grammars. Only typed arrays go into unions. */
export function packed(set: TokenSet): TokenSet {
  return Array.isArray(set) && set.length >= FEWEST_PACKED ? Int32Array.from(set) : set;
}

/** One sequence of sets, and the longer ones that start with it. */
interface Entry {
  readonly longer: Map<TokenSet, Entry>;
  uses: number;
  mask: Uint32Array | undefined;
}

/**
 * Most masks have the same few large sets, such as blanks, digits and the ends of a string. Copying their union is
 * several times quicker than setting their bits again.
 */
export class Unions {
  readonly #root: Entry = { longer: new Map(), uses: 0, mask: undefined };
  readonly #wordCount: number;
  readonly #meter: Meter;

  constructor(wordCount: number, meter: Meter) {
    this.#wordCount = wordCount;
    this.#meter = meter;
  }

  /** The same tokens, perhaps in fewer sets. */
  shorten(sets: readonly TokenSet[]): readonly TokenSet[] {
    let entry = this.#root;
    let count = 0;
    for (let i = 0; i < sets.length; i++) {
      if (Array.isArray(sets[i])) continue;
      entry = entry.longer.get(sets[i]) ?? this.#add(entry, sets[i]);
      count++;
    }
    if (count < 2 || ++entry.uses < FEWEST_USES) return sets;
    if (!entry.mask) {
      paint((entry.mask = new Uint32Array(this.#wordCount)), sets.filter(ArrayBuffer.isView));
      this.#meter.hold(bytesHeldBy(entry.mask), true);
    }
    const shorter = new Array<TokenSet>(1 + sets.length - count);
    shorter[0] = entry.mask;
    for (let i = 0, next = 1; i < sets.length; i++) if (Array.isArray(sets[i])) shorter[next++] = sets[i];
    return shorter;
  }

  #add({ longer }: Entry, set: TokenSet): Entry {
    const entry = { longer: new Map(), uses: 0, mask: undefined };
    longer.set(set, entry);
    this.#meter.hold(ENTRY_BYTES, true);
    return entry;
  }
}
