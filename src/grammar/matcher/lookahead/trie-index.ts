import { ROOT, type TokenTrie } from '../../vocabulary/token-trie.ts';

/** Ways into a token trie that masks do not need. */
export class TrieIndex {
  readonly trie: TokenTrie;
  /** By node: the length of the longest token that passes through it. */
  readonly deepest: Uint16Array;

  constructor(trie: TokenTrie) {
    const { depth, end } = trie;
    this.trie = trie;
    this.deepest = Uint16Array.from(depth);
    for (let node = depth.length - 1; node >= ROOT; node--) {
      for (let child = node + 1; child < end[node]; child = end[child])
        this.deepest[node] = Math.max(this.deepest[node], this.deepest[child]);
    }
  }

  /** A token that ends at `node` and is not banned. */
  tokenAt(node: number, banned: ReadonlySet<number>): number | undefined {
    const { firstToken, tokens } = this.trie;
    // Of equal spellings, the byte fallback that a model seldom writes comes first.
    for (let i = firstToken[node + 1] - 1; i >= firstToken[node]; i--)
      if (!banned.has(tokens[i])) return tokens[i];
  }

  /** The tokens that are one byte long and not banned, by that byte. */
  singleBytes(banned: ReadonlySet<number>): Map<number, number> {
    const { byte, end } = this.trie;
    const singles = new Map<number, number>();
    for (let node = ROOT + 1; node < end[ROOT]; node = end[node]) {
      const token = this.tokenAt(node, banned);
      if (token !== undefined) singles.set(byte[node], token);
    }
    return singles;
  }
}
