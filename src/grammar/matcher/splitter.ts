import { relax } from '../automata/terms/relax.ts';
import { roomIn } from '../automata/terms/room.ts';
import { TermKind, type Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { ByteTable } from './byte-table.ts';
import { Frontiers, type Frontier, type Split } from './frontier.ts';
import { StringBodies } from './string-bodies.ts';
import { clearBits, TokenSetBuilder } from './token-set.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';
import { TrieWalker, type Shortfall } from './trie-walker.ts';

const SPLIT_BYTES = 120;

/** Finds what a part does to a frontier, from what a like part did if it can, and remembers it. */
export class Splitter {
  readonly #trie: TokenTrie;
  readonly #pool: TermPool;
  readonly #frontiers: Frontiers;
  readonly #builder: TokenSetBuilder;
  readonly #walker: TrieWalker;
  readonly #strings: StringBodies;

  constructor({ trie, wordCount }: TokenTable, pool: TermPool) {
    const table = new ByteTable(pool);
    this.#trie = trie;
    this.#pool = pool;
    this.#frontiers = new Frontiers(pool.meter);
    this.#builder = new TokenSetBuilder(wordCount, pool.meter);
    this.#walker = new TrieWalker(trie, pool, table);
    this.#strings = new StringBodies(trie, pool, table, this.#frontiers, this.#builder);
  }

  split(part: Term, frontier: Frontier): Split {
    let split = frontier.splits?.get(part);
    if (split) return split;
    split = this.#find(part, frontier);
    (frontier.splits ??= new Map()).set(part, split);
    this.#pool.meter.hold(SPLIT_BYTES, true);
    return split;
  }

  #find(part: Term, frontier: Frontier): Split {
    const room = part.kind === TermKind.Quoted ? roomIn(this.#pool, part.items[0]) : undefined;
    if (room !== undefined) return this.#strings.split(part, room, frontier);
    const relaxed = relax(this.#pool, part);
    if (relaxed.term === part) return this.#walk(part, frontier);
    const like = this.split(relaxed.term, frontier);
    if (relaxed.slack > like.reach) return like;
    // From several nodes, one token can be read in several ways, so refusing one way does not refuse it.
    if (frontier.nodes.length > 1) return this.#walk(part, frontier);
    return this.#patch(like, this.#walker.compare(frontier.nodes[0], part, relaxed.term));
  }

  #walk(part: Term, frontier: Frontier): Split {
    const exits: number[] = [];
    let reach = 0;
    this.#builder.clear();
    for (const node of frontier.nodes)
      reach = Math.max(reach, this.#walker.walk(node, part, this.#builder, exits));
    return { inside: this.#builder.finish(), exits: this.#frontiers.of(exits), reach };
  }

  #patch(like: Split, { refused, unfinished, exits }: Shortfall): Split {
    if (refused.length + unfinished.length === 0) return like;
    const { end, firstToken, tokens } = this.#trie;
    let [nextRefused, nextUnfinished] = [0, 0];
    for (const node of like.exits?.nodes ?? []) {
      while (end[refused[nextRefused]] <= node) nextRefused++;
      while (unfinished[nextUnfinished] < node) nextUnfinished++;
      if (!(refused[nextRefused] <= node) && unfinished[nextUnfinished] !== node) exits.push(node);
    }
    let { inside } = like;
    if (inside && refused.length > 0) {
      this.#builder.clear();
      this.#builder.addAll(inside);
      for (const node of refused)
        clearBits(this.#builder.words, tokens, firstToken[node], firstToken[end[node]]);
      inside = this.#builder.finish();
    }
    return { inside, exits: this.#frontiers.of(exits), reach: like.reach };
  }
}
