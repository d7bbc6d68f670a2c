import FlatQueue from 'flatqueue';
import type { State } from '../../automata/earley/frame.ts';
import type { TokenTest } from '../../automata/terms/term.ts';
import { REJECTED, type TokenAutomaton } from '../token-automaton.ts';
import { childOf, NO_NODE, ROOT } from '../../vocabulary/token-trie.ts';
import type { ByteSteps } from './byte-steps.ts';
import type { Walk } from './byte-walks.ts';
import { FINISHED, startingWith, type ClosingPlan } from './closing-plan.ts';
import type { Distances } from './distances.ts';
import type { TrieIndex } from './trie-index.ts';

/** More than any token's length, so that a priority can hold one below another measure. */
const LENGTHS = 0x10000;

/** Finds tokens that bring a state nearer to the end of a sentence. */
export class Moves {
  /** Trie nodes looked at so far. */
  work = 0;
  readonly guide: Distances;
  readonly #automaton: TokenAutomaton;
  readonly #steps: ByteSteps;
  readonly #index: TrieIndex;
  readonly #banned: ReadonlySet<number>;
  readonly #singles: readonly number[];
  readonly #alike = new Map<string, State>();
  readonly #standIns = new Map<State, State>();

  constructor(
    automaton: TokenAutomaton,
    steps: ByteSteps,
    index: TrieIndex,
    guide: Distances,
    banned: ReadonlySet<number>,
  ) {
    this.guide = guide;
    this.#automaton = automaton;
    this.#steps = steps;
    this.#index = index;
    this.#banned = banned;
    this.#singles = [...index.singleBytes(banned).values()];
  }

  get longestToken(): number {
    return this.#index.trie.longestToken;
  }

  /**
   * One state for all that differ only in new values that they remember. Otherwise each token within a key or an item
   * would lead to a state of its own. A plan that was found by way of stand-ins must be checked with `finishes`.
   */
  standInFor(state: State): State {
    if (!state.threads || state.threads.some(({ memory }) => memory.doubted)) return state;
    let standIn = this.#standIns.get(state);
    if (standIn) return standIn;
    const key = state.threads.map((thread) => `${thread.state.id} ${thread.memory.mostSeen}`).join();
    if (!this.#alike.has(key)) this.#alike.set(key, state);
    this.#standIns.set(state, (standIn = this.#alike.get(key) as State));
    return standIn;
  }

  finishes(start: State, plan: ClosingPlan): boolean {
    if (this.#alike.size === 0) return true;
    let state = start.id;
    for (; plan.rest && state !== REJECTED; plan = plan.rest) state = this.#automaton.next(state, plan.token);
    return state !== REJECTED && this.#automaton.ends(state);
  }

  /** The states that one token leads to, each with such a token. All of them, if about `nodes` trie nodes tell. */
  from(start: State, nodes: number): Map<State, number> {
    this.#automaton.recogniser.pool.meter.startOperation();
    const moves = this.#byText(start, nodes);
    if (start.tokens.length === 0) return moves;
    const isOpen = start.tokens.some(({ rest }) => (rest.payload as TokenTest).negated);
    const others = isOpen ? [...this.#singles, ...this.#index.trie.tokens.subarray(0, nodes)] : [];
    return new Map([...moves, ...this.#by(start, [...namedBy(start), ...others])]);
  }

  /** The same for the tokens that are one byte long, or named. */
  smallestFrom(start: State): Map<State, number> {
    return this.#by(start, [...namedBy(start), ...this.#singles]);
  }

  /** The walk's text, each time in the longest token that fits. */
  along(walk: Walk): ClosingPlan {
    const { trie } = this.#index;
    const tokens: number[] = [];
    while (walk.rest) {
      let longest = -1;
      for (let at = walk, node = childOf(trie, ROOT, at.byte); at.rest && node !== NO_NODE;) {
        const token = this.#index.tokenAt(node, this.#banned);
        at = at.rest;
        if (token !== undefined) [longest, walk] = [token, at];
        node = childOf(trie, node, at.byte);
      }
      tokens.push(longest);
    }
    return tokens.reduceRight((rest, token) => startingWith(token, rest), FINISHED);
  }

  #by(start: State, tokens: number[]): Map<State, number> {
    const moves = new Map<State, number>();
    for (const token of tokens) {
      const next = this.#banned.has(token) ? REJECTED : this.#automaton.next(start.id, token);
      if (next !== REJECTED) moves.set(this.#automaton.recogniser.states[next], token);
    }
    this.work += tokens.length;
    return moves;
  }

  /** Walks first where the fewest bytes have been wasted, and among those towards the longest tokens. */
  #byText(start: State, nodes: number): Map<State, number> {
    const { trie, deepest } = this.#index;
    const { byte, depth, end } = trie;
    const { meter } = this.#automaton.recogniser.pool;
    const moves = new Map<State, number>();
    const queue = new FlatQueue<[node: number, state: State]>();
    queue.push([ROOT, start], 0);
    const lastWork = this.work + nodes;
    for (let visit = queue.pop(); visit && this.work < lastWork; visit = queue.pop()) {
      const [parent, before] = visit;
      const candidates = this.#steps.candidates(before);
      let candidate = 0;
      meter.startOperation();
      for (let node = parent + 1; node < end[parent] && candidate < candidates.length; node = end[node]) {
        while (candidates[candidate] < byte[node]) candidate++;
        const exact = candidates[candidate] === byte[node] && this.#steps.after(before, byte[node]);
        if (!exact) continue;
        const state = this.standInFor(exact);
        this.work++;
        const token = this.#index.tokenAt(node, this.#banned);
        if (token !== undefined && !moves.has(state)) moves.set(state, token);
        if (token !== undefined && state.ends) return moves;
        if (end[node] > node + 1)
          queue.push([node, state], LENGTHS * (depth[node] + this.guide.from(state)) - deepest[node]);
      }
    }
    return moves;
  }
}

function namedBy({ tokens }: State): number[] {
  const tests = tokens.map(({ rest }) => rest.payload as TokenTest);
  return tests.filter(({ negated }) => !negated).map(({ id }) => id);
}
