import type { Meter } from '../../automata/meter.ts';
import type { State } from '../../automata/earley/frame.ts';
import type { Moves } from './moves.ts';
import { FINISHED, startingWith, type ClosingPlan } from './closing-plan.ts';

export interface Effort {
  /** States kept after each token. */
  readonly width: number;
  /** Trie nodes tried from each state. */
  readonly nodes: number;
  /** Trie nodes tried in one search, after which it gives up. */
  readonly totalNodes: number;
}

/** Tokens for which a better plan is sought once an earlier one has been joined. It keeps the cost flat. */
const PATIENCE = 6;
/** A plan that narrowly misses the budget is still worth finding, since later searches stop where they join it. */
const OVERSHOOT = 32;
const ENTRY_BYTES = 96;

interface Path {
  readonly state: State;
  readonly token: number;
  readonly previous: Path | undefined;
}

/** Looks for short plans token by token, keeping the states with the fewest bytes to go. */
export class BeamSearch {
  readonly #moves: Moves;
  readonly #effort: Effort;
  readonly #meter: Meter;
  readonly #plans = new Map<State, ClosingPlan>();
  /** The largest budget for which nothing was found. */
  readonly #failures = new Map<State, number>();
  readonly #bestMoves = new Map<State, [State, number][]>();

  constructor(moves: Moves, effort: Effort, meter: Meter) {
    this.#moves = moves;
    this.#effort = effort;
    this.#meter = meter;
  }

  known(state: State): ClosingPlan | undefined {
    return state.ends ? FINISHED : this.#plans.get(state);
  }

  /** The shortest plan found, which may be over `budget`. It gives up once `isExhausted`. */
  find(start: State, budget: number, isExhausted: () => boolean): ClosingPlan | undefined {
    if (this.known(start) || budget <= (this.#failures.get(start) ?? 0)) return this.known(start);
    let path = this.#search(start, budget + OVERSHOOT, isExhausted);
    if (!path) this.#remember(this.#failures, start, budget);
    for (; path?.previous; path = path.previous) {
      const plan = startingWith(path.token, this.known(path.state) as ClosingPlan);
      this.#remember(this.#plans, path.previous.state, plan);
    }
    return this.known(start);
  }

  /** The way to a state whose plan is known. */
  #search(start: State, horizon: number, isExhausted: () => boolean): Path | undefined {
    const { guide, longestToken } = this.#moves;
    const lastWork = this.#moves.work + this.#effort.totalNodes;
    const seen = new Set([start]);
    let beam: Path[] = [{ state: start, token: -1, previous: undefined }];
    let best: Path | undefined;
    let bestLength = Infinity;
    for (let length = 1; length <= horizon && beam.length > 0 && this.#moves.work < lastWork; length++) {
      const next: Path[] = [];
      for (const previous of beam) {
        if (isExhausted()) return best;
        for (const [state, token] of this.#movesFrom(previous.state)) {
          if (seen.has(state)) continue;
          seen.add(state);
          next.push({ state, token, previous });
        }
      }
      beam = [];
      for (const path of this.#nearest(next, ({ state }) => state, this.#effort.width)) {
        const plan = this.known(path.state);
        if (!plan) {
          if (guide.from(path.state) <= longestToken * (horizon - length)) beam.push(path);
        } else if (length + plan.length < bestLength) {
          [best, bestLength] = [path, length + plan.length];
          horizon = Math.min(horizon, bestLength - 1, length + PATIENCE);
        }
      }
    }
    return best;
  }

  #movesFrom(state: State): [State, number][] {
    let moves = this.#bestMoves.get(state);
    if (moves) return moves;
    const all = [...this.#moves.from(state, this.#effort.nodes)].filter(([next]) => next !== state);
    // Some to spare, since the best may lead back to where the search has been.
    moves = this.#nearest(all, ([next]) => next, this.#effort.width + 3);
    this.#remember(this.#bestMoves, state, moves);
    this.#meter.bytes += ENTRY_BYTES * moves.length;
    return moves;
  }

  #nearest<Entry>(entries: Entry[], stateOf: (entry: Entry) => State, count: number): Entry[] {
    const { guide } = this.#moves;
    return entries.sort((a, b) => guide.from(stateOf(a)) - guide.from(stateOf(b))).slice(0, count);
  }

  #remember<Value>(cache: Map<State, Value>, state: State, value: Value): void {
    cache.set(state, value);
    this.#meter.bytes += ENTRY_BYTES;
  }
}
