import type { Term } from '../automata/term.ts';
import type { TermPool } from '../automata/term-pool.ts';
import { ByteTable, DEAD, UNKNOWN } from './byte-table.ts';
import { Frontier, type Split } from './frontier.ts';
import { bytesHeldBy, type TokenSet } from './token-set.ts';
import type { TokenTable } from './token-table.ts';

/** Walks the trie with one part's automaton, once for each frontier that the part meets. */
export class Splitter {
  readonly #tokens: TokenTable;
  readonly #pool: TermPool;
  readonly #table: ByteTable;
  /** By depth: the nodes from the walk's start to where it is, and the automaton's state at each. */
  readonly #path: Int32Array;
  readonly #states: Int32Array;
  readonly #found: Uint32Array;
  #foundCount = 0;

  constructor(tokens: TokenTable, pool: TermPool) {
    this.#tokens = tokens;
    this.#pool = pool;
    this.#table = new ByteTable(pool);
    this.#path = new Int32Array(tokens.trie.longestToken + 1);
    this.#states = new Int32Array(tokens.trie.longestToken + 1);
    this.#found = new Uint32Array(tokens.wordCount);
  }

  split(part: Term, frontier: Frontier): Split {
    let split = frontier.splits?.get(part);
    if (split) return split;
    const start = this.#table.stateOf(part);
    const exits: number[] = [];
    this.#found.fill(0);
    this.#foundCount = 0;
    for (const node of frontier.nodes) this.#walk(node, start, exits);
    const nodes = frontier.nodes.length > 1 ? [...new Set(exits)] : exits;
    split = { inside: this.#collect(), exits: nodes.length > 0 ? new Frontier(nodes) : undefined };
    (frontier.splits ??= new Map()).set(part, split);
    this.#pool.meter.bytes += 300 + 8 * nodes.length + (split.inside ? bytesHeldBy(split.inside) : 0);
    return split;
  }

  /** A token that stays inside needs no exit, so exits are noted only above a byte that the part refuses. */
  #walk(root: number, start: number, exits: number[]): void {
    const { byte, depth, end, firstToken, tokens } = this.#tokens.trie;
    const [table, path, states, found] = [this.#table, this.#path, this.#states, this.#found];
    let next = table.next;
    let count = 0;
    /** The path has been searched for exits down to this depth. */
    let searched = depth[root];
    states[searched] = start;
    for (let node = root + 1, last = end[root]; node < last;) {
      const level = depth[node];
      let state = next[states[level - 1] + byte[node]];
      if (state === UNKNOWN) {
        state = table.learn(states[level - 1], byte[node]);
        next = table.next;
      }
      if (state === DEAD) {
        while (searched < level - 1)
          if (table.terms[states[++searched] >> 8].nullable) exits.push(path[searched]);
        node = end[node];
        continue;
      }
      if (searched >= level) searched = level - 1;
      states[level] = state;
      path[level] = node;
      for (let i = firstToken[node++]; i < firstToken[node]; i++, count++)
        found[tokens[i] >> 5] |= 1 << tokens[i];
    }
    this.#foundCount += count;
  }

  #collect(): TokenSet | undefined {
    const found = this.#found;
    if (this.#foundCount === 0) return undefined;
    // Setting a bit costs about as much as merging three words.
    if (3 * this.#foundCount > found.length) return found.slice();
    const ids: number[] = [];
    for (let word = 0; word < found.length; word++) {
      for (let bits = found[word]; bits !== 0; bits &= bits - 1)
        ids.push(32 * word + 31 - Math.clz32(bits & -bits));
    }
    return ids;
  }
}
