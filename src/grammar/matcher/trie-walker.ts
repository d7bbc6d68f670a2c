import { IntList } from '../automata/int-list.ts';
import type { Relaxed, Term } from '../automata/terms/term.ts';
import { DEAD, LOOPS, MAY_END, UNKNOWN, type ByteTable } from './byte-table.ts';
import type { TokenSetBuilder } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Where a part falls short of its relaxed form. All are trie nodes in pre-order. */
export interface Shortfall {
  /** It refuses these nodes, and so their subtrees. */
  readonly refused: IntList;
  /** It cannot end at these. */
  readonly unfinished: IntList;
}

/**
 * Runs automata over the trie. A token that stays inside a part needs no exit, so exits are noted
 * only above a byte that the part refuses.
 */
export class TrieWalker {
  readonly #trie: TokenTrie;
  readonly #table: ByteTable;
  /** By depth: the nodes from the walk's start to where it is, and the states at each. */
  readonly #path: Int32Array;
  readonly #states: Int32Array;
  readonly #relaxedStates: Int32Array;
  readonly #shortfall: Shortfall = { refused: new IntList(), unfinished: new IntList() };
  /** The path has been searched for exits down to this depth. */
  #searched = 0;
  #deepest = 0;

  constructor(trie: TokenTrie, table: ByteTable) {
    this.#trie = trie;
    this.#table = table;
    this.#path = new Int32Array(trie.longestToken + 1);
    this.#states = new Int32Array(trie.longestToken + 1);
    this.#relaxedStates = new Int32Array(trie.longestToken + 1);
  }

  /** Adds the tokens below `root` that stay inside, and the exits. Returns the most bytes that the part took. */
  walk(root: number, part: Term, inside: TokenSetBuilder, exits: IntList): number {
    const { byte, depth, end } = this.#trie;
    this.#searched = this.#deepest = depth[root];
    this.#states[depth[root]] = this.#table.stateOf(part);
    for (let node = root + 1; (node = this.#walkKnown(node, end[root], inside, exits)) < end[root];)
      this.#table.step(this.#states[depth[node] - 1], byte[node]);
    return this.#deepest - depth[root];
  }

  /** Stops at a node for which the table must learn more. With nothing rare in it, this loop stays optimised. */
  #walkKnown(node: number, last: number, inside: TokenSetBuilder, exits: IntList): number {
    const { byte, depth, end, height, classes, firstToken, tokens } = this.#trie;
    const { rows } = this.#table;
    const path = this.#path;
    const states = this.#states;
    while (node < last) {
      const level = depth[node];
      const state = rows[states[level - 1] + byte[node]];
      if (state === DEAD) {
        this.#addExits(level, exits);
        node = end[node];
        continue;
      }
      if (state === UNKNOWN) break;
      this.#searched = Math.min(this.#searched, level - 1);
      states[level] = state;
      path[level] = node;
      const first = firstToken[node];
      const staysInside = (classes[node] & ~rows[state + LOOPS]) === 0;
      this.#deepest = Math.max(this.#deepest, staysInside ? level + height[node] : level);
      node = staysInside ? end[node] : node + 1;
      inside.add(tokens, first, firstToken[node]);
    }
    return node;
  }

  /** Adds the nodes on the path above `level` at which the part may end. */
  #addExits(level: number, exits: IntList): void {
    while (this.#searched < level - 1)
      if (this.#table.rows[this.#states[++this.#searched] + MAY_END]) exits.push(this.#path[this.#searched]);
  }

  /** Walks a part beside its relaxed form, and skips each subtree in which the two cannot differ. */
  compare(root: number, part: Term, relaxed: Relaxed, exits: IntList): Shortfall {
    const { byte, depth, end } = this.#trie;
    const table = this.#table;
    const level = (this.#searched = depth[root]);
    const { refused, unfinished } = this.#shortfall;
    refused.length = unfinished.length = 0;
    this.#states[level] = table.stateOf(part);
    this.#relaxedStates[level] = table.stateOf(relaxed.term);
    const safeDepth = Math.min(level + relaxed.slack, this.#trie.longestToken) | 0;
    for (let node = root + 1; (node = this.#compareKnown(node, end[root], safeDepth, exits)) < end[root];) {
      if (table.step(this.#relaxedStates[depth[node] - 1], byte[node]) !== DEAD)
        table.step(this.#states[depth[node] - 1], byte[node]);
    }
    return this.#shortfall;
  }

  #compareKnown(node: number, last: number, safeDepth: number, exits: IntList): number {
    const { byte, depth, end, height, classes } = this.#trie;
    const { rows } = this.#table;
    const states = this.#states;
    const relaxedStates = this.#relaxedStates;
    while (node < last) {
      const level = depth[node];
      const relaxedState =
        level + height[node] <= safeDepth ? DEAD : rows[relaxedStates[level - 1] + byte[node]];
      const state = relaxedState === DEAD ? DEAD : rows[states[level - 1] + byte[node]];
      if (state === UNKNOWN || relaxedState === UNKNOWN) break;
      if (state === DEAD && relaxedState !== DEAD) {
        this.#addExits(level, exits);
        this.#shortfall.refused.push(node);
      }
      if (state === DEAD || state === relaxedState) {
        node = end[node];
        continue;
      }
      if (rows[state + MAY_END] < rows[relaxedState + MAY_END]) this.#shortfall.unfinished.push(node);
      this.#searched = Math.min(this.#searched, level - 1);
      states[level] = state;
      relaxedStates[level] = relaxedState;
      this.#path[level] = node;
      const staysInside = (classes[node] & ~rows[state + LOOPS]) === 0;
      node = staysInside ? end[node] : node + 1;
    }
    return node;
  }
}
