import type { Meter } from '../automata/meter.ts';
import type { Term } from '../automata/terms/term.ts';
import { TupleInterner } from '../automata/tuple-interner.ts';
import type { TokenSet } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** What one part of a grammar does to the tokens of a frontier. */
export interface Split {
  /** The tokens that end inside the part, whatever grammar surrounds it. */
  readonly inside: TokenSet | undefined;
  /** Where the part may end within the other tokens, or with them. */
  readonly exits: Frontier | undefined;
  /** The part takes no more bytes of any token than this. */
  readonly reach: number;
  /** Once it has been asked for: `inside`, and the tokens that end at `exits`. */
  sets?: readonly TokenSet[];
}

const QUOTE = 0x22;
const FRONTIER_BYTES = 200;

/** A set of partly read tokens: the trie nodes that have been reached. It remembers how it was advanced. */
export class Frontier {
  readonly nodes: readonly number[];
  #alone: readonly Frontier[] | undefined = undefined;
  splits: Map<Term, Split> | undefined = undefined;
  #goesOn: boolean | undefined = undefined;
  #children: Map<number, Frontier> | undefined = undefined;
  #beforeWholeString: number[] | undefined = undefined;
  #tokens: number[] | undefined = undefined;

  constructor(nodes: readonly number[]) {
    this.nodes = nodes;
  }

  /** A list of only this. */
  get alone(): readonly Frontier[] {
    return (this.#alone ??= [this]);
  }

  /** Whether any token is longer. */
  goesOn({ height }: TokenTrie): boolean {
    return (this.#goesOn ??= this.nodes.some((node) => height[node] > 0));
  }

  child(byte: number, trie: TokenTrie, meter: Meter): Frontier | undefined {
    return (this.#children ??= this.#group(trie, meter)).get(byte);
  }

  /** The nodes at which a token goes on with a quote, and holds another. */
  beforeWholeString({ byte, end }: TokenTrie): readonly number[] {
    return (this.#beforeWholeString ??= this.nodes.filter((node) => {
      let child = node + 1;
      while (child < end[node] && byte[child] < QUOTE) child = end[child];
      return (
        child < end[node] && byte[child] === QUOTE && byte.subarray(child + 1, end[child]).includes(QUOTE)
      );
    }));
  }

  /** The tokens that end here. */
  tokens({ firstToken, tokens }: TokenTrie): readonly number[] {
    if (this.#tokens) return this.#tokens;
    const ids: number[] = [];
    for (const node of this.nodes)
      for (let i = firstToken[node]; i < firstToken[node + 1]; i++) ids.push(tokens[i]);
    return (this.#tokens = ids);
  }

  #group({ byte, end }: TokenTrie, meter: Meter): Map<number, Frontier> {
    const children = new Map<number, Frontier>();
    for (const node of this.nodes) {
      for (let child = node + 1; child < end[node]; child = end[child]) {
        const nodes = children.get(byte[child])?.nodes as number[] | undefined;
        if (nodes) nodes.push(child);
        else children.set(byte[child], new Frontier([child]));
        meter.hold(16, true);
      }
    }
    meter.hold(FRONTIER_BYTES * (children.size + 1), true);
    return children;
  }
}

/** Interns frontiers, so that parts with the same exits share all that was learnt beyond them. */
export class Frontiers {
  readonly #meter: Meter;
  readonly #keys = new TupleInterner();
  readonly #known: Frontier[] = [];

  constructor(meter: Meter) {
    this.#meter = meter;
  }

  /** The nodes may repeat and come in any order. */
  of(nodes: readonly number[]): Frontier | undefined {
    if (nodes.length === 0) return undefined;
    const distinct: number[] = [];
    for (const node of new Int32Array(nodes).sort()) {
      if (node === distinct.at(-1)) continue;
      distinct.push(node);
      this.#keys.push(node);
    }
    const id = this.#keys.intern();
    if (id === this.#known.length) {
      this.#known.push(new Frontier(distinct));
      this.#meter.hold(FRONTIER_BYTES + 16 * distinct.length, true);
    }
    return this.#known[id];
  }
}
