import { afterChar } from '../automata/terms/derivatives.ts';
import { quotingOf } from '../automata/terms/json-string.ts';
import { nextListed } from '../automata/terms/lists.ts';
import { TermKind, type Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { codePointsOf } from '../ir/char-set.ts';
import type { Quoting } from '../ir/quoting.ts';
import { DEAD, type ByteTable } from './byte-table.ts';
import type { Frontier, Frontiers, Split } from './frontier.ts';
import type { TokenSet, TokenSetBuilder } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import { verbatimDecoder } from '../vocabulary/utf8.ts';

/** A trie of the texts that tokens add to a string before they close it. */
interface Closings {
  /** The token trie's nodes at those closing quotes. */
  readonly nodes: number[];
  readonly chars: number[];
  readonly next: Closings[];
  /** The most characters below. */
  height: number;
}

/** What any JSON string does to the tokens of one frontier. */
interface Body {
  /** The tokens that leave the string open, by how many characters they add or begin. */
  readonly open: number[][];
  /** Their unions, by the most characters. */
  readonly upTo: (TokenSet | undefined)[];
  readonly closings: Closings;
  /** By the most characters, and the closing quotes that are left out. */
  readonly splits: Map<string, Split>;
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
  readonly #bodies = new Map<Quoting, Map<Frontier, Body>>();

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
    const [value, quoting] = [string.items[0], quotingOf(string)];
    let bodies = this.#bodies.get(quoting);
    if (!bodies) this.#bodies.set(quoting, (bodies = new Map()));
    let body = bodies.get(frontier);
    if (!body) bodies.set(frontier, (body = this.#survey(frontier, quoting)));
    const most = Math.min(room, body.open.length - 1);
    if (!(most in body.upTo)) {
      this.#builder.clear();
      for (const ids of body.open.slice(0, most + 1)) this.#builder.addAll(ids);
      body.upTo[most] = this.#builder.finish();
    }
    if (value.kind !== TermKind.Not && !this.#allowsAll(value, body.closings))
      return this.#splitOf(body, most, this.#collect(value, body.closings, []));
    // Few closing tokens spell the end of a declared key, and the same few for many keys.
    const refused = value.kind === TermKind.Not ? this.#collect(value.items[0], body.closings, []) : [];
    const key = `${most} ${refused.join()}`;
    let split = body.splits.get(key);
    if (!split) {
      const exits = this.#collect(this.#pool.anyText, body.closings, []);
      const gone = new Set(refused);
      body.splits.set(
        key,
        (split = this.#splitOf(
          body,
          most,
          exits.filter((node) => !gone.has(node)),
        )),
      );
    }
    return split;
  }

  #splitOf({ upTo }: Body, most: number, exits: number[]): Split {
    return { inside: upTo[most], exits: this.#frontiers.of(exits), reach: this.#trie.longestToken };
  }

  #allowsAll(value: Term, { nodes, chars, next, height }: Closings): boolean {
    const pool = this.#pool;
    if (value === pool.anyText) return true;
    if (pool.isLengthBound(value) && value.min === 0 && value.max >= height) return true;
    if (nodes.length > 0 && !value.nullable) return false;
    return chars.every((char, index) => this.#allowsAll(afterChar(pool, value, char), next[index]));
  }

  /** Adds the closing quotes after which the string's value fits. */
  #collect(value: Term, closings: Closings, exits: number[]): number[] {
    const pool = this.#pool;
    const { nodes, chars, next } = closings;
    if (value.nullable) for (const node of nodes) exits.push(node);
    const tried = value.kind === TermKind.List ? nextListed(value) : value.longest > 0 ? chars : [];
    for (const char of value.lead >= 0 ? [value.lead] : tried) {
      const index = chars.indexOf(char);
      if (index >= 0) this.#collect(afterChar(pool, value, char), next[index], exits);
    }
    return exits;
  }

  #survey(frontier: Frontier, quoting: Quoting): Body {
    const { byte, depth, end, firstToken, tokens, longestToken } = this.#trie;
    const table = this.#table;
    const between = table.stateOf(this.#pool.quoted(this.#pool.anyText, quoting));
    const closed = table.stateOf(this.#pool.empty);
    const open: number[][] = [[]];
    const closings: Closings = { nodes: [], chars: [], next: [], height: 0 };
    // By depth, along the path to the current node.
    const [states, lengths] = [new Int32Array(longestToken + 1), new Int32Array(longestToken + 1)];
    const bytes = new Uint8Array(longestToken + 1);
    for (const root of frontier.nodes) {
      states[depth[root]] = between;
      lengths[depth[root]] = 0;
      for (let node = root + 1; node < end[root];) {
        const level = depth[node];
        const state = (states[level] = table.step(states[level - 1], (bytes[level] = byte[node])));
        if (state === closed) addClosing(closings, bytes.subarray(depth[root] + 1, level), node);
        if (state === closed || state === DEAD) {
          node = end[node];
          continue;
        }
        const length = (lengths[level] = lengths[level - 1] + Number(states[level - 1] === between));
        const ids = (open[length] ??= []);
        for (let i = firstToken[node++]; i < firstToken[node]; i++) ids.push(tokens[i]);
      }
    }
    this.#pool.meter.hold(
      open.reduce((total, ids) => total + 100 + 8 * ids.length, 500),
      true,
    );
    return {
      open,
      upTo: [],
      closings,
      splits: new Map(),
    };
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
