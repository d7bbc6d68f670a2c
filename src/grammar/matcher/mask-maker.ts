import { IntList } from '../automata/int-list.ts';
import type { Meter } from '../automata/meter.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import { largeSetOf, type Findings } from './findings.ts';
import type { LargeSets } from './large-sets.ts';
import { Mask } from './mask.ts';
import { bytesHeldBy, clearBits, firstUsedWord } from './token-set.ts';

const MASK_BYTES = 100;
/** A mask with more ids than this is quicker to paint, and about as small, when it is kept as words. */
const MOST_IDS = 3000;

/** Turns what a search has found into a mask. */
export class MaskMaker {
  readonly #trie: TokenTrie;
  readonly #largeSets: LargeSets;
  readonly #meter: Meter;
  readonly #indices = new IntList();
  /** The ids of many masks, back to back. */
  readonly #ids = new IntList();

  constructor(trie: TokenTrie, largeSets: LargeSets, meter: Meter) {
    this.#trie = trie;
    this.#largeSets = largeSets;
    this.#meter = meter;
  }

  /** Leaves out the tokens at and below the `refused` nodes of the trie. Undefined if no token is left. */
  make({ entries }: Findings, refused: readonly number[]): Mask | undefined {
    const indices = this.#indices;
    const ids = this.#ids;
    const from = ids.length;
    indices.length = 0;
    for (let i = 0, { items, length } = entries; i < length; i++) {
      if (items[i] >= 0) ids.push(items[i]);
      else if (largeSetOf(items[i]) >= 0) indices.push(largeSetOf(items[i]));
    }
    if (indices.length === 0 && ids.length === from) return undefined;
    const words = this.#largeSets.unite(indices, ids);
    const mask = new Mask(words, ids.items, from, ids.length);
    if (refused.length === 0 && ids.length - from <= MOST_IDS) {
      this.#meter.hold(MASK_BYTES + 12 * (ids.length - from), false);
      return mask;
    }
    ids.length = from;
    return this.#without(mask, refused, new Uint32Array(words.length));
  }

  #without(mask: Mask, refused: readonly number[], words: Uint32Array): Mask | undefined {
    const { end, firstToken, tokens } = this.#trie;
    mask.paint(words);
    for (const node of refused) clearBits(words, tokens, firstToken[node], firstToken[end[node]]);
    this.#meter.hold(bytesHeldBy(words), false);
    return firstUsedWord(words) < words.length ? new Mask(words) : undefined;
  }
}
