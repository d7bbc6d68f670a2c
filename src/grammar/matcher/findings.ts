import { IntList } from '../automata/int-list.ts';
import type { Domain } from '../ir/expression.ts';
import type { LargeSets } from './large-sets.ts';
import { isDense, type TokenSet } from './token-set.ts';

/** Smaller sets are painted sooner than they are looked up. */
const SMALLEST_LARGE_SET = 24;

/** Where a value that is remembered begins or ends, within some tokens. */
export class Crossing {
  readonly nodes: readonly number[];
  /** Where the value that begins is from. Undefined at an end. */
  readonly domain: Domain | undefined;

  constructor(nodes: readonly number[], domain: Domain | undefined) {
    this.nodes = nodes;
    this.domain = domain;
  }
}

/** The index of the large set that a negative entry stands for, or -1. */
export const largeSetOf = (entry: number): number => (entry & 1 ? ~entry >> 1 : -1);

/** What the search for one mask has found so far. Both lists are stacks, and may hold repeats. */
export class Findings {
  /** An entry is a token, or a negative number: odd for a large set, and even for a crossing. */
  readonly entries = new IntList();
  /** The frontiers at which the terms under way may end, within longer tokens. */
  readonly exits = new IntList();
  readonly #largeSets: LargeSets;
  readonly #crossings: Crossing[] = [];

  constructor(largeSets: LargeSets) {
    this.#largeSets = largeSets;
  }

  clear(): void {
    this.entries.length = this.exits.length = 0;
  }

  /** A large set is kept for as long as the vocabulary's cache. */
  addSet(set: TokenSet): void {
    if (isDense(set) || set.length >= SMALLEST_LARGE_SET)
      this.entries.push(~(2 * this.#largeSets.indexOf(set)));
    else this.entries.append(set, 0, set.length);
  }

  addCrossing(crossing: Crossing): void {
    this.entries.push(-2 * this.#crossings.push(crossing));
  }

  /** Among the entries from `from` on. */
  crossingsFrom(from: number): Crossing[] {
    const { items, length } = this.entries;
    const crossings: Crossing[] = [];
    for (let i = from; i < length; i++)
      if (items[i] < 0 && (items[i] & 1) === 0) crossings.push(this.#crossings[(-items[i] >> 1) - 1]);
    return crossings;
  }
}
