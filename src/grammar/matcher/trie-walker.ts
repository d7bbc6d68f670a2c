import { relax } from '../automata/terms/relax.ts';
import type { Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { DEAD, UNKNOWN, type ByteTable } from './byte-table.ts';
import type { TokenSetBuilder } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Where a part falls short of its relaxed form. All are trie nodes in pre-order. */
export interface Shortfall {
  /** It refuses these nodes, and so their subtrees. */
  readonly refused: number[];
  /** It cannot end at these. */
  readonly unfinished: number[];
  /** It can end at these, above a node that it refuses. */
  readonly exits: number[];
}

/**
 * Runs automata over the trie. A token that stays inside a part needs no exit, so exits are noted
 * only above a byte that the part refuses.
 */
export class TrieWalker {
  readonly #trie: TokenTrie;
  readonly #pool: TermPool;
  readonly #table: ByteTable;
  /** By depth: the nodes from the walk's start to where it is, and the states at each. */
  readonly #path: Int32Array;
  readonly #states: Int32Array;
  readonly #relaxedStates: Int32Array;
  /** By depth too: for how many more bytes a part and its relaxed form are sure to agree. */
  readonly #slacks: Float64Array;

  constructor(trie: TokenTrie, pool: TermPool, table: ByteTable) {
    this.#trie = trie;
    this.#pool = pool;
    this.#table = table;
    this.#path = new Int32Array(trie.longestToken + 1);
    this.#states = new Int32Array(trie.longestToken + 1);
    this.#relaxedStates = new Int32Array(trie.longestToken + 1);
    this.#slacks = new Float64Array(trie.longestToken + 1);
  }

  /** Adds the tokens below `root` that stay inside, and the exits. Returns the most bytes that the part took. */
  walk(root: number, part: Term, inside: TokenSetBuilder, exits: number[]): number {
    const { byte, depth, end, height, classes, firstToken, tokens } = this.#trie;
    const table = this.#table;
    const path = this.#path;
    const states = this.#states;
    const { words } = inside;
    const { loops } = table;
    /** The path has been searched for exits down to this depth. */
    let searched = depth[root];
    let deepest = searched;
    let count = 0;
    states[searched] = table.stateOf(part);
    let next = table.next;
    for (let node = root + 1, last = end[root]; node < last;) {
      const level = depth[node];
      let state = next[states[level - 1] + byte[node]];
      if (state === UNKNOWN) {
        state = table.step(states[level - 1], byte[node]);
        next = table.next;
      }
      if (state === DEAD) {
        while (searched < level - 1)
          if (table.termOf(states[++searched]).nullable) exits.push(path[searched]);
        node = end[node];
        continue;
      }
      if (searched >= level) searched = level - 1;
      states[level] = state;
      path[level] = node;
      const first = firstToken[node];
      const staysInside = (classes[node] & ~loops[state >> 8]) === 0;
      deepest = Math.max(deepest, staysInside ? level + height[node] : level);
      node = staysInside ? end[node] : node + 1;
      const after = firstToken[node];
      for (let i = first; i < after; i++) words[tokens[i] >> 5] |= 1 << tokens[i];
      count += after - first;
    }
    inside.count += count;
    return deepest - depth[root];
  }

  /** Walks a part beside its relaxed form, and skips each subtree in which the two cannot differ. */
  compare(root: number, part: Term, relaxed: Term): Shortfall {
    const { byte, depth, end, height, classes } = this.#trie;
    const table = this.#table;
    const path = this.#path;
    const states = this.#states;
    const relaxedStates = this.#relaxedStates;
    const slacks = this.#slacks;
    const shortfall: Shortfall = { refused: [], unfinished: [], exits: [] };
    let searched = depth[root];
    states[searched] = table.stateOf(part);
    relaxedStates[searched] = table.stateOf(relaxed);
    slacks[searched] = this.#slackOf(states[searched], relaxedStates[searched]);
    for (let node = root + 1, last = end[root]; node < last;) {
      const level = depth[node];
      const isSafe = slacks[level - 1] > height[node];
      const relaxedState = isSafe ? DEAD : table.step(relaxedStates[level - 1], byte[node]);
      const state = relaxedState === DEAD ? DEAD : table.step(states[level - 1], byte[node]);
      if (state === relaxedState) node = end[node];
      else if (state === DEAD) {
        while (searched < level - 1)
          if (table.termOf(states[++searched]).nullable) shortfall.exits.push(path[searched]);
        shortfall.refused.push(node);
        node = end[node];
      } else {
        if (!table.termOf(state).nullable && table.termOf(relaxedState).nullable)
          shortfall.unfinished.push(node);
        if (searched >= level) searched = level - 1;
        states[level] = state;
        relaxedStates[level] = relaxedState;
        path[level] = node;
        const bothStay = (classes[node] & ~(table.loops[state >> 8] & table.loops[relaxedState >> 8])) === 0;
        if (!bothStay && height[node] > 0) slacks[level] = this.#slackOf(state, relaxedState);
        node = bothStay || slacks[level] >= height[node] ? end[node] : node + 1;
      }
    }
    return shortfall;
  }

  #slackOf(state: number, relaxedState: number): number {
    const { term, slack } = relax(this.#pool, this.#table.termOf(state));
    return term === this.#table.termOf(relaxedState) ? slack : 0;
  }
}
