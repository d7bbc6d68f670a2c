import { IntList } from '../automata/int-list.ts';
import { ABSENT, PairTable } from '../automata/pair-table.ts';
import { quotingOf } from '../automata/terms/json-string.ts';
import { relax } from '../automata/terms/relax.ts';
import { roomIn } from '../automata/terms/room.ts';
import { TermKind, type Term } from '../automata/terms/term.ts';
import { isRunOfClass, type TermPool } from '../automata/terms/term-pool.ts';
import { ByteTable } from './byte-table.ts';
import type { Frontier, Frontiers } from './frontiers.ts';
import { Split } from './split.ts';
import { StringBodies } from './string-bodies.ts';
import { clearBits, TokenSetBuilder } from './token-set.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import { TrieWalker, type Shortfall } from './trie-walker.ts';

const SPLIT_BYTES = 200;

/** Finds what a part does to a frontier, from what a like part did if it can, and remembers it. */
export class Splitter {
  readonly #trie: TokenTrie;
  readonly #pool: TermPool;
  readonly #frontiers: Frontiers;
  readonly #builder: TokenSetBuilder;
  readonly #walker: TrieWalker;
  readonly #strings: StringBodies;
  /** By part and frontier: the index in `#splits`. */
  readonly #known = new PairTable();
  readonly #splits: Split[] = [];
  readonly #exits = new IntList();

  constructor({ trie, wordCount }: TokenTable, pool: TermPool, frontiers: Frontiers) {
    const table = new ByteTable(pool);
    this.#trie = trie;
    this.#pool = pool;
    this.#frontiers = frontiers;
    this.#builder = new TokenSetBuilder(wordCount, pool.meter);
    this.#walker = new TrieWalker(trie, table);
    this.#strings = new StringBodies(trie, pool, table, this.#frontiers, this.#builder);
  }

  split(part: Term, frontier: Frontier): Split {
    const room = part.kind === TermKind.Quoted ? roomIn(this.#pool, part.items[0]) : undefined;
    if (room !== undefined) return this.#strings.split(part, room, frontier);
    const known = this.#known.get(part.id, frontier);
    if (known !== ABSENT) return this.#splits[known];
    const split = this.#find(part, frontier);
    this.#known.set(part.id, frontier, this.#splits.push(split) - 1);
    this.#pool.meter.hold(SPLIT_BYTES, true);
    return split;
  }

  #find(part: Term, frontier: Frontier): Split {
    const nodes = this.#frontiers.nodesOf(frontier);
    const relaxed = relax(this.#pool, part);
    const like = relaxed.term === part ? undefined : this.split(relaxed.term, frontier);
    if (like && relaxed.slack > like.reach) return like;
    // From several nodes, one token can be read in several ways, so refusing one way does not refuse it.
    if (nodes.length > 1) return this.#walk(part, nodes);
    const unbounded = unboundedRun(this.#pool, part);
    if (unbounded) return this.#strings.splitRun(part, this.split(unbounded, frontier), frontier);
    if (!like) return this.#walk(part, nodes);
    this.#exits.length = 0;
    return this.#patch(like, this.#walker.compare(nodes[0], part, relaxed, this.#exits));
  }

  #walk(part: Term, nodes: readonly number[]): Split {
    let reach = 0;
    this.#builder.startFrom();
    this.#exits.length = 0;
    for (let i = 0; i < nodes.length; i++)
      reach = Math.max(reach, this.#walker.walk(nodes[i], part, this.#builder, this.#exits));
    return new Split(this.#builder.finish(), this.#frontiers.of(this.#exits), reach);
  }

  /** `#exits` has those that lie above a refused node. */
  #patch(like: Split, { refused, unfinished }: Shortfall): Split {
    if (refused.length + unfinished.length === 0) return like;
    const { end, firstToken, tokens } = this.#trie;
    let nextRefused = 0;
    let nextUnfinished = 0;
    for (const node of this.#frontiers.nodesOf(like.exits)) {
      while (nextRefused < refused.length && end[refused.items[nextRefused]] <= node) nextRefused++;
      while (nextUnfinished < unfinished.length && unfinished.items[nextUnfinished] < node) nextUnfinished++;
      const isRefused = nextRefused < refused.length && refused.items[nextRefused] <= node;
      const isUnfinished = nextUnfinished < unfinished.length && unfinished.items[nextUnfinished] === node;
      if (!isRefused && !isUnfinished) this.#exits.push(node);
    }
    let { inside } = like;
    if (inside && refused.length > 0) {
      this.#builder.startFrom(inside);
      for (let i = 0, { items } = refused; i < refused.length; i++)
        clearBits(this.#builder.words, tokens, firstToken[items[i]], firstToken[end[items[i]]]);
      inside = this.#builder.finish();
    }
    return new Split(inside, this.#frontiers.of(this.#exits), like.reach);
  }
}

/** For a string of so many characters of one class: the string of any number of them. */
function unboundedRun(pool: TermPool, part: Term): Term | undefined {
  if (part.kind !== TermKind.Quoted || !isRunOfClass(part.items[0])) return undefined;
  const unbounded = pool.quoted(pool.repeat(part.items[0].items[0], 0, Infinity), quotingOf(part));
  return unbounded === part ? undefined : unbounded;
}
