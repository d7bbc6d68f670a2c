import type { Meter } from '../../automata/meter.ts';
import type { State } from '../../automata/earley/frame.ts';
import { BeamSearch, type Effort } from './beam-search.ts';
import type { ByteWalks } from './byte-walks.ts';
import type { Moves } from './moves.ts';
import type { ClosingPlan } from './closing-plan.ts';

/** Each is tried only if those before it found nothing that fits. */
const EFFORTS: readonly Effort[] = [
  { width: 1, nodes: 1000, totalNodes: Infinity },
  { width: 6, nodes: 3000, totalNodes: 200_000 },
];
/** Worth its time only before a request is refused. */
const LAST_EFFORT: Effort = { width: 48, nodes: 40_000, totalNodes: 3_000_000 };

/** Automaton operations after which the searches from one state give up. The efforts above fit well within it. */
const MOST_WORK = 4_000_000;
const WORK_PER_TRIE_NODE = 0.5;

/** Each token of a search makes a new state within values that must not repeat, so a search is for the last few. */
const MOST_VALUES_SEARCHED = 2;
/** More than a walk's text comes to. */
const BYTES_PER_TOKEN = 16;

/** What the planners of one automaton share, for one set of banned tokens. */
export interface Terrain {
  readonly moves: Moves;
  readonly walks: ByteWalks;
}

/** Finds ways to finish a sentence in few tokens. What it finds is sure; what it misses may still exist. */
export class Planner {
  /** Whether a walk to the end took more work than is allowed. */
  hasGivenUp = false;
  readonly #moves: Moves;
  readonly #walks: ByteWalks;
  readonly #meter: Meter;
  readonly #usual: BeamSearch[];
  readonly #all: BeamSearch[];

  constructor({ moves, walks }: Terrain, meter: Meter) {
    this.#walks = walks;
    this.#moves = moves;
    this.#meter = meter;
    this.#usual = EFFORTS.map((effort) => new BeamSearch(moves, effort, meter));
    this.#all = [...this.#usual, new BeamSearch(moves, LAST_EFFORT, meter)];
  }

  /** Cheap, and true while the limit is far away. */
  fitsByteByByte(state: State, budget: number): boolean {
    return this.#walks.fits(state, budget);
  }

  /** Given that `state` fits byte by byte, a token after which it still does. */
  byteTowardsEnd(state: State, budget: number): number | undefined {
    for (const [next, token] of this.#moves.smallestFrom(state))
      if (this.fitsByteByByte(next, budget - 1)) return token;
  }

  /** A plan within `budget` or, failing that, the shortest that turned up. */
  plan(state: State, budget: number, isLastChance: boolean): ClosingPlan | undefined {
    let best: ClosingPlan | undefined;
    const fits = (plan: ClosingPlan | undefined): boolean => {
      if (plan && plan.length < (best?.length ?? Infinity) && this.#moves.finishes(state, plan)) best = plan;
      return best !== undefined && best.length <= budget;
    };
    const standIn = this.#moves.standInFor(state);
    if (this.#all.some((search) => fits(search.known(standIn)))) return best;
    const isPlain = this.#walks.isPlain(state);
    const walk = isPlain ? undefined : this.#walks.from(state, budget * BYTES_PER_TOKEN);
    this.hasGivenUp ||= !isPlain && this.#walks.wasCutShort;
    if (walk && (fits(this.#moves.along(walk)) || (walk.values > MOST_VALUES_SEARCHED && !isLastChance)))
      return best;
    const workSoFar = (): number => this.#meter.totalWork + WORK_PER_TRIE_NODE * this.#moves.work;
    const lastWork = workSoFar() + MOST_WORK;
    const isExhausted = (): boolean => workSoFar() > lastWork;
    for (const search of isLastChance ? this.#all : this.#usual)
      if (fits(search.find(standIn, budget, isExhausted))) break;
    return best;
  }
}
