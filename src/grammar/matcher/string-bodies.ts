import { IntList } from '../automata/int-list.ts';
import { ABSENT, PairTable } from '../automata/pair-table.ts';
import { afterChar } from '../automata/terms/derivatives.ts';
import { quotingOf } from '../automata/terms/json-string.ts';
import { nextListed } from '../automata/terms/lists.ts';
import { TermKind, type Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import type { Quoting } from '../ir/quoting.ts';
import type { ByteTable } from './byte-table.ts';
import type { Frontier, Frontiers } from './frontiers.ts';
import { Split } from './split.ts';
import { StringSurvey, type Closings } from './string-survey.ts';
import type { TokenSet, TokenSetBuilder } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Few tokens are longer, so the tokens up to any greater length are soon found from those up to this. */
const USUAL_LENGTH = 10;

/** What any JSON string does to the tokens of one frontier. */
interface Body {
  readonly open: StringSurvey['open'];
  /** The unions of those, by the most characters. */
  readonly upTo: Map<number, TokenSet | undefined>;
  readonly closings: Closings;
  /** After every closing quote. */
  readonly exits: Frontier;
  /** After all but some, which are the key. */
  readonly exitsWithout: Map<string, Frontier>;
}

/**
 * Splits for strings with room for any text: those with a length, an unanchored pattern, or a key
 * other than the declared ones. They differ from any string only in where they may close, so a few
 * hundred closing tokens are tried and the rest of the trie is never walked again.
 */
export class StringBodies {
  readonly #trie: TokenTrie;
  readonly #pool: TermPool;
  readonly #table: ByteTable;
  readonly #frontiers: Frontiers;
  readonly #builder: TokenSetBuilder;
  /** By frontier and quoting: the index in `#bodies`. */
  readonly #places = new PairTable();
  readonly #bodies: Body[] = [];
  readonly #nodes = new IntList();

  constructor(
    trie: TokenTrie,
    pool: TermPool,
    table: ByteTable,
    frontiers: Frontiers,
    builder: TokenSetBuilder,
  ) {
    this.#trie = trie;
    this.#pool = pool;
    this.#table = table;
    this.#frontiers = frontiers;
    this.#builder = builder;
  }

  split(string: Term, room: number, frontier: Frontier): Split {
    const body = this.#bodyOf(string, frontier);
    return new Split(this.#upTo(body, room), this.#exitsOf(string.items[0], body), this.#trie.longestToken);
  }

  /** For so many characters of one class, given the split of any number of them. The frontier is one node. */
  splitRun(string: Term, { inside, reach }: Split, frontier: Frontier): Split {
    const body = this.#bodyOf(string, frontier);
    const [run] = string.items;
    const fitting = this.#upTo(body, run.max < reach ? run.max : Infinity);
    const common = inside && fitting && this.#builder.intersect(inside, fitting);
    return new Split(common, this.#exitsOf(run, body), reach);
  }

  #bodyOf(string: Term, frontier: Frontier): Body {
    const quoting = quotingOf(string);
    if (this.#places.get(frontier, quoting.id) === ABSENT)
      this.#places.set(frontier, quoting.id, this.#bodies.push(this.#survey(frontier, quoting)) - 1);
    return this.#bodies[this.#places.get(frontier, quoting.id)];
  }

  /** The tokens that leave the string open, and add at most `room` characters. */
  #upTo({ open, upTo }: Body, room: number): TokenSet | undefined {
    const most = Math.min(room, open.length - 1) | 0;
    if (upTo.has(most)) return upTo.get(most);
    let known = most;
    while (known >= 0 && !upTo.has(known)) known--;
    this.#builder.startFrom(upTo.get(known));
    for (let length = known + 1; length <= most; length++) {
      this.#builder.add(open[length].items, 0, open[length].length);
      if (length === most || length === USUAL_LENGTH) upTo.set(length, this.#builder.finish());
    }
    return upTo.get(most);
  }

  #exitsOf(value: Term, body: Body): Frontier {
    const nodes = this.#nodes;
    nodes.length = 0;
    if (value.kind !== TermKind.Not) {
      if (this.#allowsAll(value, body.closings)) return body.exits;
      this.#collect(value, body.closings);
      return this.#frontiers.of(nodes);
    }
    // Few closing tokens spell the end of a declared key, and the same few for many keys.
    this.#collect(value.items[0], body.closings);
    if (nodes.length === 0) return body.exits;
    const refused = nodes.toArray();
    let exits = body.exitsWithout.get(refused.join());
    if (exits !== undefined) return exits;
    nodes.length = 0;
    for (const node of this.#frontiers.nodesOf(body.exits)) if (!refused.includes(node)) nodes.push(node);
    body.exitsWithout.set(refused.join(), (exits = this.#frontiers.of(nodes)));
    return exits;
  }

  #allowsAll(value: Term, { nodes, chars, next, height }: Closings): boolean {
    const pool = this.#pool;
    if (value === pool.anyText) return true;
    if (pool.isLengthBound(value) && value.min === 0 && value.max >= height) return true;
    if (nodes.length > 0 && !value.nullable) return false;
    return chars.every((char, index) => this.#allowsAll(afterChar(pool, value, char), next[index]));
  }

  /** Adds the closing quotes after which the string's value fits. */
  #collect(value: Term, { nodes, chars, next }: Closings): void {
    if (value.nullable) for (let i = 0; i < nodes.length; i++) this.#nodes.push(nodes[i]);
    if (value.longest === 0 || chars.length === 0) return;
    const tried = value.kind === TermKind.List ? nextListed(value) : chars;
    for (let i = 0; i < tried.length; i++) {
      const index = tried === chars ? i : chars.indexOf(tried[i]);
      if (index >= 0) this.#collect(afterChar(this.#pool, value, tried[i]), next[index]);
    }
  }

  #survey(frontier: Frontier, quoting: Quoting): Body {
    const { open, closings } = new StringSurvey(
      this.#trie,
      this.#pool,
      this.#table,
      quoting,
      this.#frontiers.nodesOf(frontier),
    );
    for (const { items } of open) this.#pool.meter.hold(items.byteLength + 200, true);
    this.#nodes.length = 0;
    this.#collect(this.#pool.anyText, closings);
    return {
      open,
      upTo: new Map(),
      closings,
      exits: this.#frontiers.of(this.#nodes),
      exitsWithout: new Map(),
    };
  }
}
