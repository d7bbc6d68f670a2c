import { edgesOf } from '../../automata/terms/derivatives.ts';
import { escapesOf, quotingOf } from '../../automata/terms/json-string.ts';
import { TermKind, type Term } from '../../automata/terms/term.ts';
import type { TermPool } from '../../automata/terms/term-pool.ts';
import { intersect, type CharSet } from '../../ir/char-set.ts';
import type { Quoting } from '../../ir/quoting.ts';
import { cheapestPath } from './cheapest-path.ts';
import type { Prices } from './prices.ts';

const QUOTE: CharSet = [0x22, 0x22];
const BACKSLASH: CharSet = [0x5c, 0x5c];
const SHORTEST_ESCAPE = 2;

/** The least cost of a choice or a repetition, where `costOf` gives that of its items. */
export function costOfItems({ kind, items, min }: Term, costOf: (item: Term) => number): number {
  if (kind === TermKind.Repeat) return min * costOf(items[0]);
  return items.reduce((least, item) => Math.min(least, costOf(item)), Infinity);
}

/** The cost of the cheapest text that each regular term matches. */
export class RegularCosts {
  readonly #pool: TermPool;
  readonly #priceOf: (set: CharSet) => number;
  readonly #known = new Map<Term, number>();
  /** The same for the value of a JSON string, where some characters must be escaped. */
  readonly #quoted = new Map<Quoting, RegularCosts>();

  static at(prices: Prices, pool: TermPool): RegularCosts {
    return new RegularCosts(pool, (set) => {
      let least = Infinity;
      for (let i = 0; i < set.length && least > 1; i += 2)
        least = Math.min(least, prices.range(set[i], set[i + 1]));
      return least;
    });
  }

  private constructor(pool: TermPool, priceOf: (set: CharSet) => number) {
    this.#pool = pool;
    this.#priceOf = priceOf;
  }

  get size(): number {
    let size = this.#known.size;
    for (const costs of this.#quoted.values()) size += costs.size;
    return size;
  }

  of(term: Term): number {
    if (term.nullable) return 0;
    let cost = this.#known.get(term);
    if (cost === undefined) this.#known.set(term, (cost = this.#measure(term)));
    return cost;
  }

  #measure(term: Term): number {
    const pool = this.#pool;
    switch (term.kind) {
      case TermKind.Chars:
        return this.#priceOf(term.payload as CharSet);
      case TermKind.Cat:
        return this.#measureChain(term);
      case TermKind.Or:
      case TermKind.Repeat:
        return costOfItems(term, (item) => this.of(item));
      case TermKind.Quoted:
        return this.#inString(quotingOf(term)).of(term.items[0]) + this.#priceOf(QUOTE);
      case TermKind.Escaped:
        return edgesOf(pool, term).reduce(
          (least, { from, to, target }) => Math.min(least, this.#priceOf([from, to]) + this.of(target)),
          Infinity,
        );
      default:
        return cheapestPath(pool, term, ({ from, to }) => this.#priceOf([from, to]), this.#known);
    }
  }

  /** Notes every tail, or stepping through a long literal would be quadratic. */
  #measureChain(term: Term): number {
    const links: Term[] = [];
    for (; term.kind === TermKind.Cat && !this.#known.has(term); term = term.items[1]) links.push(term);
    let cost = this.of(term);
    for (const link of links.reverse()) this.#known.set(link, (cost += this.of(link.items[0])));
    return cost;
  }

  #inString(quoting: Quoting): RegularCosts {
    let costs = this.#quoted.get(quoting);
    if (!costs)
      this.#quoted.set(
        quoting,
        (costs = new RegularCosts(this.#pool, (set) => this.#priceInString(set, quoting))),
      );
    return costs;
  }

  #priceInString(set: CharSet, { unescaped, escaped }: Quoting): number {
    const asItIs = this.#priceOf(intersect(set, unescaped));
    if (asItIs <= SHORTEST_ESCAPE) return asItIs;
    return Math.min(
      asItIs,
      this.#priceOf(BACKSLASH) + this.of(escapesOf(this.#pool, intersect(set, escaped))),
    );
  }
}
