import { IntList } from '../automata/int-list.ts';
import type { Meter } from '../automata/meter.ts';
import { QUOTE } from '../automata/terms/json-string.ts';
import { TupleInterner } from '../automata/tuple-interner.ts';
import { QUOTE_CLASS } from '../vocabulary/char-classes.ts';
import { childOf, NO_NODE, type TokenTrie } from '../vocabulary/token-trie.ts';
import type { Findings } from './findings.ts';

/** Some partly read tokens: one node of the trie, or a number past the last node that stands for several. */
export type Frontier = number;
export const NO_FRONTIER = NO_NODE;

const GROUP_BYTES = 200;
/** Below a node with a smaller subtree, a child is found sooner by a scan than in a table. */
const SMALLEST_TABULATED = 400;
const NO_CHILDREN = new Int32Array(256).fill(NO_FRONTIER);

/** The nodes of one frontier, and what has been asked about them. */
class Group {
  readonly nodes: readonly number[];
  readonly goesOn: boolean;
  tokens: Int32Array | undefined = undefined;
  beforeWholeString: readonly number[] | undefined = undefined;

  constructor(nodes: readonly number[], { height }: TokenTrie) {
    this.nodes = nodes;
    this.goesOn = nodes.some((node) => height[node] > 0);
  }
}

/** Numbers the frontiers of one trie, so that parts with the same exits share all that was learnt beyond them. */
export class Frontiers {
  readonly #trie: TokenTrie;
  readonly #meter: Meter;
  readonly #firstGroup: number;
  readonly #groups: Group[] = [];
  readonly #keys = new TupleInterner();
  /** By frontier: where its 256 children start in `#children`. */
  readonly #rows = new Map<Frontier, number>();
  readonly #children = new IntList();
  readonly #scratch = new IntList();

  constructor(trie: TokenTrie, meter: Meter) {
    this.#trie = trie;
    this.#meter = meter;
    this.#firstGroup = trie.byte.length;
  }

  /** The nodes may repeat and come in any order. It sorts them. */
  of(nodes: IntList): Frontier {
    if (nodes.length > 1) nodes.sortDistinct();
    if (nodes.length < 2) return nodes.length === 0 ? NO_FRONTIER : nodes.items[0];
    for (let i = 0; i < nodes.length; i++) this.#keys.push(nodes.items[i]);
    const index = this.#keys.intern();
    if (index === this.#groups.length) {
      this.#groups.push(new Group(nodes.toArray(), this.#trie));
      this.#meter.hold(GROUP_BYTES + 16 * nodes.length, true);
    }
    return this.#firstGroup + index;
  }

  /** In rising order. */
  nodesOf(frontier: Frontier): readonly number[] {
    if (frontier >= this.#firstGroup) return this.#groups[frontier - this.#firstGroup].nodes;
    return frontier === NO_FRONTIER ? [] : [frontier];
  }

  child(frontier: Frontier, byte: number): Frontier {
    if (frontier < this.#firstGroup && this.#trie.end[frontier] - frontier < SMALLEST_TABULATED)
      return childOf(this.#trie, frontier, byte);
    const row = this.#rows.get(frontier) ?? this.#tabulate(frontier);
    return this.#children.items[row + byte];
  }

  /** Adds the tokens that end at the frontier, and tells whether any token is longer. */
  reach(frontier: Frontier, findings: Findings): boolean {
    const { firstToken, tokens, height } = this.#trie;
    if (frontier < this.#firstGroup) {
      findings.entries.append(tokens, firstToken[frontier], firstToken[frontier + 1]);
      return height[frontier] > 0;
    }
    const group = this.#groups[frontier - this.#firstGroup];
    findings.addSet((group.tokens ??= this.#tokensAt(group.nodes)));
    return group.goesOn;
  }

  /** The nodes at which a token goes on with a quote, and holds another. */
  beforeWholeString(frontier: Frontier): readonly number[] {
    if (frontier < this.#firstGroup) return this.#isBeforeWholeString(frontier) ? [frontier] : [];
    const group = this.#groups[frontier - this.#firstGroup];
    return (group.beforeWholeString ??= group.nodes.filter((node) => this.#isBeforeWholeString(node)));
  }

  #isBeforeWholeString(node: number): boolean {
    const quote = this.child(node, QUOTE);
    return quote !== NO_NODE && (this.#trie.classes[quote] & QUOTE_CLASS) !== 0;
  }

  #tokensAt(nodes: readonly number[]): Int32Array {
    const { firstToken, tokens } = this.#trie;
    const ids = this.#scratch;
    ids.length = 0;
    for (const node of nodes) ids.append(tokens, firstToken[node], firstToken[node + 1]);
    return ids.items.slice(0, ids.length);
  }

  #tabulate(frontier: Frontier): number {
    const { byte, end } = this.#trie;
    const nodes = this.nodesOf(frontier);
    const byByte = new Map<number, number[]>();
    for (let i = 0; i < nodes.length; i++)
      for (let child = nodes[i] + 1; child < end[nodes[i]]; child = end[child])
        if (byByte.get(byte[child])?.push(child) === undefined) byByte.set(byte[child], [child]);
    const row = this.#children.length;
    this.#children.append(NO_CHILDREN, 0, NO_CHILDREN.length);
    byByte.forEach((children, byte) => {
      this.#scratch.length = 0;
      for (const child of children) this.#scratch.push(child);
      this.#children.items[row + byte] = this.of(this.#scratch);
    });
    this.#rows.set(frontier, row);
    this.#meter.hold(2 * NO_CHILDREN.byteLength, true);
    return row;
  }
}
