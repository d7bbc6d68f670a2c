import { IntList } from '../automata/int-list.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { codePointsOf } from '../ir/char-set.ts';
import type { Quoting } from '../ir/quoting.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import { verbatimDecoder } from '../vocabulary/utf8.ts';
import { DEAD, UNKNOWN, type ByteTable } from './byte-table.ts';

/** A trie of the texts that tokens add to a string before they close it. */
export interface Closings {
  /** The token trie's nodes at those closing quotes. */
  readonly nodes: number[];
  readonly chars: number[];
  readonly next: Closings[];
  /** The most characters below. */
  height: number;
}

/** What any quoted string does to the tokens below some nodes. */
export class StringSurvey {
  /** The tokens that leave the string open, by how many characters they add or begin. */
  readonly open = [new IntList()];
  readonly closings: Closings = { nodes: [], chars: [], next: [], height: 0 };
  readonly #trie: TokenTrie;
  readonly #between: number;
  readonly #closed: number;
  /** By depth, along the path to the current node. */
  readonly #states: Int32Array;
  readonly #lengths: Int32Array;
  readonly #bytes: Uint8Array;

  constructor(trie: TokenTrie, pool: TermPool, table: ByteTable, quoting: Quoting, roots: readonly number[]) {
    const { byte, depth, end, longestToken } = trie;
    this.#trie = trie;
    this.#between = table.stateOf(pool.quoted(pool.anyText, quoting));
    this.#closed = table.stateOf(pool.empty);
    this.#states = new Int32Array(longestToken + 1);
    this.#lengths = new Int32Array(longestToken + 1);
    this.#bytes = new Uint8Array(longestToken + 1);
    for (const root of roots) {
      this.#states[depth[root]] = this.#between;
      this.#lengths[depth[root]] = 0;
      for (let node = root + 1; (node = this.#walkKnown(table.rows, node, end[root])) < end[root];) {
        const level = depth[node];
        if (table.step(this.#states[level - 1], byte[node]) === this.#closed) {
          addClosing(this.closings, this.#bytes.subarray(depth[root] + 1, level), node);
          node = end[node];
        } else if (this.#lengths[level - 1] + 1 === this.open.length) this.open.push(new IntList());
      }
    }
  }

  /** Stops at a closing quote, at a step that the table must learn, and where `open` may be too short. */
  #walkKnown(rows: Int32Array, node: number, last: number): number {
    const { byte, depth, end, firstToken, tokens } = this.#trie;
    while (node < last) {
      const level = depth[node];
      const before = this.#states[level - 1];
      const state = rows[before + byte[node]];
      const length = this.#lengths[level - 1] + (before === this.#between ? 1 : 0);
      if (state === UNKNOWN || state === this.#closed || length === this.open.length) break;
      this.#states[level] = state;
      this.#lengths[level] = length;
      this.#bytes[level] = byte[node];
      if (state !== DEAD) this.open[length].append(tokens, firstToken[node], firstToken[node + 1]);
      node = state === DEAD ? end[node] : node + 1;
    }
    return node;
  }
}

const decoder = verbatimDecoder();

function addClosing(root: Closings, spelling: Uint8Array, node: number): void {
  let closings = root;
  const text = codePointsOf(JSON.parse(`"${decoder.decode(spelling)}"`) as string);
  for (const [done, char] of text.entries()) {
    closings.height = Math.max(closings.height, text.length - done);
    let index = closings.chars.indexOf(char);
    if (index < 0) {
      index = closings.chars.push(char) - 1;
      closings.next.push({ nodes: [], chars: [], next: [], height: 0 });
    }
    closings = closings.next[index];
  }
  closings.nodes.push(node);
}
