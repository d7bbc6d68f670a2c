import { IntList } from '../automata/int-list.ts';
import type { Meter } from '../automata/meter.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import { largeSetOf, type Findings } from './findings.ts';
import type { LargeSets } from './large-sets.ts';
import { Mask } from './mask.ts';
import { bytesHeldBy, clearBits, firstUsedWord, setBits } from './token-set.ts';

const MASK_BYTES = 100;
/** A mask with more ids than this is quicker to paint, and about as small, when it is kept as words. */
const MOST_IDS = 3000;
const BLOCK_LENGTH = 1 << 14;

/** Turns what a search has found into a mask. */
export class MaskMaker {
  readonly #trie: TokenTrie;
  readonly #largeSets: LargeSets;
  readonly #meter: Meter;
  readonly #indices = new IntList();
  readonly #ids = new IntList();
  /** The ids of many masks, back to back. It lives for as long as one of them does. */
  #block = new Int32Array(BLOCK_LENGTH);
  #blockEnd = 0;

  constructor(trie: TokenTrie, largeSets: LargeSets, meter: Meter) {
    this.#trie = trie;
    this.#largeSets = largeSets;
    this.#meter = meter;
  }

  /** Leaves out the tokens at and below the `refused` nodes of the trie. Undefined if no token is left. */
  make({ entries }: Findings, refused: readonly number[]): Mask | undefined {
    const indices = this.#indices;
    const ids = this.#ids;
    indices.length = ids.length = 0;
    for (let i = 0, { items, length } = entries; i < length; i++) {
      if (items[i] >= 0) ids.push(items[i]);
      else if (largeSetOf(items[i]) >= 0) indices.push(largeSetOf(items[i]));
    }
    if (indices.length + ids.length === 0) return undefined;
    const words = this.#largeSets.unite(indices, ids);
    if (refused.length > 0 || ids.length > MOST_IDS) return this.#asWords(words.slice(), refused);
    if (this.#blockEnd + ids.length > BLOCK_LENGTH) {
      this.#block = new Int32Array(BLOCK_LENGTH);
      this.#blockEnd = 0;
    }
    const from = this.#blockEnd;
    for (let i = 0; i < ids.length; i++) this.#block[this.#blockEnd++] = ids.items[i];
    this.#meter.hold(MASK_BYTES + 5 * ids.length, false);
    return new Mask(words, this.#block, from, this.#blockEnd);
  }

  #asWords(words: Uint32Array, refused: readonly number[]): Mask | undefined {
    const { end, firstToken, tokens } = this.#trie;
    setBits(words, this.#ids.items, 0, this.#ids.length);
    for (const node of refused) clearBits(words, tokens, firstToken[node], firstToken[end[node]]);
    this.#meter.hold(bytesHeldBy(words), false);
    return firstUsedWord(words) < words.length ? new Mask(words) : undefined;
  }
}
