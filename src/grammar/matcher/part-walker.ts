import { afterByte, firstByte } from '../automata/terms/bytes.ts';
import { edgesOf } from '../automata/terms/derivatives.ts';
import { rangeOf, sharedLength } from '../automata/terms/menus.ts';
import type { Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import type { Frontier } from './frontier.ts';
import { MenuSpellings } from './menu-spellings.ts';
import { NONE, union, type Passage } from './passage.ts';
import type { SharedMasks } from './shared-masks.ts';
import type { Splitter } from './splitter.ts';
import { packed } from './unions.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Takes the tokens of a frontier through one part. Those that end on the way go into a passage. */
export class PartWalker {
  readonly #trie: TokenTrie;
  readonly #pool: TermPool;
  readonly #splitter: Splitter;
  readonly #spellings: MenuSpellings;

  constructor(trie: TokenTrie, { pool, splitter }: SharedMasks) {
    this.#trie = trie;
    this.#pool = pool;
    this.#splitter = splitter;
    this.#spellings = new MenuSpellings(trie, pool.meter);
  }

  /** For a regular part. Gives the places where a match of one byte or more ends within longer tokens. */
  walk(part: Term, start: Frontier, into: Passage): readonly Frontier[] {
    if (part.lead >= 0) return this.#spellByte(part, part.lead, start, into);
    if (part.narrow) return this.#spell(part, start, into);
    const split = this.#splitter.split(part, start);
    const { inside, exits } = split;
    split.sets ??= [inside ?? [], exits?.tokens(this.#trie) ?? []]
      .filter(({ length }) => length > 0)
      .map(packed);
    into.addSets(split.sets);
    return exits?.goesOn(this.#trie) ? exits.alone : NONE;
  }

  /** `onExit` gets what follows each text that ends within longer tokens. */
  walkMenu(menu: Term, start: Frontier, into: Passage, onExit: (rest: Term, exit: Frontier) => void): void {
    const trie = this.#trie;
    const range = rangeOf(menu);
    const { offer, first, last, read } = range;
    const text = offer.texts[first];
    const shared = first === last ? text.length : sharedLength(range);
    let fork: Frontier | undefined = start;
    for (let i = read; i < shared && fork; i++) {
      fork = fork.child(text.charCodeAt(i), trie, this.#pool.meter);
      if (fork) into.addIds(fork.tokens(trie));
    }
    if (!fork?.goesOn(trie)) return;
    if (first === last) onExit(offer.after(first), fork);
    else this.#spellings.walk(range, shared, fork, into, onExit);
  }

  /** Narrow parts seldom recur, so they go byte by byte, through frontiers that do. */
  #spell(part: Term, frontier: Frontier, into: Passage): readonly Frontier[] {
    const edges = edgesOf(this.#pool, part);
    let exits: readonly Frontier[] = NONE;
    for (let i = 0, byte = 0; i < edges.length; i++) {
      for (byte = Math.max(byte, firstByte(edges[i].from)); byte <= firstByte(edges[i].to); byte++)
        exits = union(exits, this.#spellByte(part, byte, frontier, into));
    }
    return exits;
  }

  #spellByte(part: Term, byte: number, frontier: Frontier, into: Passage): readonly Frontier[] {
    const pool = this.#pool;
    const child = frontier.child(byte, this.#trie, pool.meter);
    const rest = child ? afterByte(pool, part, byte) : pool.nothing;
    if (!child || rest === pool.nothing) return NONE;
    into.addIds(child.tokens(this.#trie));
    if (!child.goesOn(this.#trie)) return NONE;
    return union(
      rest.nullable ? child.alone : NONE,
      rest === pool.empty ? NONE : this.walk(rest, child, into),
    );
  }
}
