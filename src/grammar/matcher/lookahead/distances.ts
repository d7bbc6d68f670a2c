import type { Frame, Item, State } from '../../automata/earley/frame.ts';
import type { Memory } from '../../automata/memory/memory.ts';
import type { Thread } from '../../automata/memory/threads.ts';
import { unfoldMenu } from '../../automata/terms/menus.ts';
import { TermKind, type Callee, type Term, type TokenTest } from '../../automata/terms/term.ts';
import type { TermPool } from '../../automata/terms/term-pool.ts';
import type { Domain } from '../../ir/expression.ts';
import { solveLeastCosts, type Equation } from './least-costs.ts';
import type { Prices } from './prices.ts';
import { costOfItems, RegularCosts } from './regular-costs.ts';

const ENTRY_BYTES = 40;
/** High, since each also takes some hundreds of bytes until all are solved. */
const WORK_PER_EQUATION = 16;

/** Not if the value under way may be a repeat, or if the next is past those that the prices allow for. */
function isMeasurable({ doubted, reading, seen }: Memory): boolean {
  return !doubted && (reading !== undefined || !seen || seen.count < seen.needed);
}

/** The cost, at some prices, of the cheapest way to finish a sentence from each state. */
export class Distances {
  readonly #pool: TermPool;
  readonly #prices: Prices;
  readonly #regular: RegularCosts;
  readonly #terms = new Map<Term, number>();
  readonly #frames = new Map<Frame, number>();
  readonly #states = new Map<State, number>();
  #meteredEntries = 0;

  constructor(pool: TermPool, prices: Prices) {
    this.#pool = pool;
    this.#prices = prices;
    this.#regular = RegularCosts.at(prices, pool);
  }

  from(state: State): number {
    if (state.ends) return 0;
    if (state.threads) {
      const costOf = ({ state, memory }: Thread): number =>
        this.#prices.isEstimate || isMeasurable(memory) ? this.#unmarked(state) : Infinity;
      return Math.min(...state.threads.map(costOf));
    }
    return Math.min(this.#unmarked(state), this.#cheapest(state.marks, this.#ofFrame));
  }

  readonly #ofFrame = (frame: Frame): number => solveLeastCosts(frame, this.#frameEquation, this.#frames);

  /** Without passing the state's own marks. */
  #unmarked(state: State): number {
    let distance = this.#states.get(state);
    if (distance !== undefined) return distance;
    distance = Math.min(
      this.#cheapest(state.parts, this.#ofFrame),
      this.#cheapest(state.tokens, this.#ofFrame),
    );
    this.#states.set(state, distance);

    const entries = this.#regular.size + this.#terms.size + this.#frames.size + this.#states.size;
    this.#pool.meter.bytes += ENTRY_BYTES * (entries - this.#meteredEntries);
    this.#meteredEntries = entries;
    return distance;
  }

  #cheapest(items: readonly Item[], ofFrame: (frame: Frame) => number): number {
    let least = Infinity;
    for (const { rest, frame } of items) {
      const cost = this.#termCost(rest, (term) => solveLeastCosts(term, this.#termEquation, this.#terms));
      least = Math.min(least, cost + ofFrame(frame));
    }
    return least;
  }

  /** What may be empty is not looked into, so optional rules stay uncompiled. */
  #termCost(term: Term, ofIrregular: (term: Term) => number): number {
    return term.regular || term.nullable ? this.#regular.of(term) : ofIrregular(term);
  }

  readonly #frameEquation: Equation<Frame> = ({ ends, items }, ofFrame) =>
    ends ? 0 : this.#cheapest(items, ofFrame);

  readonly #termEquation: Equation<Term> = (term, ofIrregular) => {
    this.#pool.meter.spend(WORK_PER_EQUATION);
    const costOf = (item: Term): number => this.#termCost(item, ofIrregular);
    switch (term.kind) {
      case TermKind.Token:
        return this.#prices.token(term.payload as TokenTest);
      case TermKind.Mark:
        return typeof term.payload === 'object' ? this.#prices.newValue(term.payload as Domain) : 0;
      case TermKind.Cat:
        return costOf(term.items[0]) + costOf(term.items[1]);
      case TermKind.Menu:
        return costOf(unfoldMenu(this.#pool, term));
      case TermKind.Call: {
        const callee = term.payload as Callee;
        // Deferred parts lead to more of their kind, without end.
        if (callee.standIn)
          return this.#prices.isEstimate || callee.isStandInExact ? costOf(callee.standIn()) : Infinity;
        return costOf(callee.body);
      }
      case TermKind.Or:
        return this.#choiceCost(term.items, costOf);
      default:
        return costOfItems(term, costOf);
    }
  };

  /** An option that cannot beat a regular one stays uncompiled, as an object's optional keys do beside its `}`. */
  #choiceCost(options: readonly Term[], costOf: (option: Term) => number): number {
    let ofRegular = Infinity;
    for (const option of options) if (option.regular) ofRegular = Math.min(ofRegular, costOf(option));
    let least = ofRegular;
    for (const option of options)
      if (Math.max(option.shortest, 1) < ofRegular) least = Math.min(least, costOf(option));
    return least;
  }
}
