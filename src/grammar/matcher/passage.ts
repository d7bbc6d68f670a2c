import { isBeforeFreeString, type Mark, type Term } from '../automata/terms/term.ts';
import type { Domain } from '../ir/expression.ts';
import type { Frontier } from './frontier.ts';
import type { TokenSet } from './token-set.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Where a value that is remembered begins, in tokens that could go on to make a repeat of it. */
export interface Begin {
  readonly nodes: readonly number[];
  readonly domain: Domain;
}

export const NONE: readonly never[] = [];

/** Makes no new list unless it must. Nearly all are empty or the same. */
export function union<Item>(a: readonly Item[], b: readonly Item[]): readonly Item[] {
  if (a.length === 0 || a === b) return b;
  let known = 0;
  for (let i = 0; i < b.length; i++) if (a.includes(b[i])) known++;
  if (known === b.length) return a;
  return a.concat(known === 0 ? b : b.filter((item) => !a.includes(item)));
}

/** What a piece of a grammar does to the tokens of a frontier, if values may repeat. It grows while it is being found. */
export class Passage {
  readonly start: Frontier;
  /** The tokens that end within it. No set is empty. */
  sets: readonly TokenSet[] = NONE;
  /** Where it may end within longer tokens. */
  exits: readonly Frontier[] = NONE;
  begins: readonly Begin[] = NONE;
  /** Where a value that is remembered ends. */
  ends: readonly Frontier[] = NONE;
  /** Of the same term or frame, from another frontier. */
  next: Passage | undefined = undefined;
  #ids: number[] | undefined = undefined;

  constructor(start: Frontier) {
    this.start = start;
  }

  get bytes(): number {
    return 200 + 8 * (this.sets.length + this.exits.length + (this.#ids?.length ?? 0));
  }

  addSets(sets: readonly TokenSet[]): void {
    this.sets = union(this.sets, sets);
  }

  /** For the few tokens that end at a frontier on the way through fixed text. */
  addIds(ids: readonly number[]): void {
    if (ids.length === 0) return;
    if (!this.#ids) this.addSets([(this.#ids = [])]);
    for (let i = 0; i < ids.length; i++) this.#ids.push(ids[i]);
  }

  /** All but its exits. */
  include({ sets, begins, ends }: Passage): void {
    this.sets = union(this.sets, sets);
    if (begins.length > 0) this.begins = union(this.begins, begins);
    if (ends.length > 0) this.ends = union(this.ends, ends);
  }

  cross(mark: Term, frontier: Frontier, trie: TokenTrie): void {
    const payload = mark.payload as Mark;
    if (payload === 'end') this.ends = union(this.ends, frontier.alone);
    if (typeof payload === 'string') return;
    // A string that can go on in any way is a repeat only once it is closed.
    const nodes = isBeforeFreeString(mark) ? frontier.beforeWholeString(trie) : frontier.nodes;
    if (nodes.length > 0) this.begins = [...this.begins, { nodes, domain: payload }];
  }
}
