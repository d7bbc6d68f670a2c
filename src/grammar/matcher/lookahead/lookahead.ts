import type { State } from '../../automata/earley/frame.ts';
import type { Position } from '../position.ts';
import type { TokenAutomaton } from '../token-automaton.ts';
import type { TokenTable } from '../../vocabulary/token-table.ts';
import { ByteSteps } from './byte-steps.ts';
import { ByteWalks } from './byte-walks.ts';
import { Distances } from './distances.ts';
import { forcedReference, forcedText, type ForcedText } from './forced-text.ts';
import { Moves } from './moves.ts';
import type { ClosingPlan } from './closing-plan.ts';
import { Planner, type Terrain } from './planner.ts';
import { ESTIMATED_BYTES } from './prices.ts';
import { TrieIndex } from './trie-index.ts';

const TERRAIN_BYTES = 20_000;

/** What has been learnt in one automaton. It counts towards that one's size, and is dropped with it. */
interface Caches {
  readonly steps: ByteSteps;
  readonly guide: Distances;
  /** By the list of banned tokens. */
  readonly terrains: Map<string, Terrain>;
}

const indices = new WeakMap<TokenTable, TrieIndex>();
const cachesByAutomaton = new WeakMap<TokenAutomaton, Caches>();

/** Looks past the next token: at what a grammar forces, and at how its sentence can be finished. */
export class Lookahead {
  readonly table: TokenTable;
  /** No plan holds one of these tokens. */
  readonly banned: ReadonlySet<number>;
  /** The tokens of one byte that are not banned, by that byte. */
  readonly byteTokens: ReadonlyMap<number, number>;
  readonly #index: TrieIndex;
  readonly #bannedKey: string;
  /** Not shared: the endings that one request found would change what the next writes for the same seed. */
  readonly #planners = new WeakMap<TokenAutomaton, Planner>();

  constructor(table: TokenTable, banned: ReadonlySet<number> = new Set()) {
    this.table = table;
    this.#index = indices.get(table) ?? new TrieIndex(table.trie);
    indices.set(table, this.#index);
    this.banned = banned;
    this.byteTokens = this.#index.singleBytes(banned);
    this.#bannedKey = [...banned].join();
  }

  /** Whether only an end token may follow. */
  isFinished(position: Position): boolean {
    const { ends, parts, tokens } = enter(position).state;
    return ends && parts.length + tokens.length === 0;
  }

  /** Every byte that may come next, and perhaps some that may not. */
  nextBytes(position: Position): Uint8Array {
    const { caches, state } = enter(position);
    return caches.steps.candidates(state);
  }

  forcedText(position: Position): ForcedText {
    const { caches, state } = enter(position);
    return forcedText(caches.steps, this.#index, state);
  }

  forcedReference(position: Position): number | undefined {
    const token = forcedReference(enter(position).state);
    return token !== undefined && position.after(token) ? token : undefined;
  }

  /** About how many bytes finish the sentence, whether or not there are tokens for them. */
  estimatedBytes(position: Position): number {
    const { caches, state } = enter(position);
    return caches.guide.from(state);
  }

  fitsByteByByte(position: Position, budget: number): boolean {
    const { planner, state } = this.#plannerAt(position);
    return planner.fitsByteByByte(state, budget);
  }

  byteTowardsEnd(position: Position, budget: number): number | undefined {
    const { planner, state } = this.#plannerAt(position);
    return planner.byteTowardsEnd(state, budget);
  }

  /** A plan within `budget` or, failing that, the shortest that turned up. */
  plan(position: Position, budget: number, { isLastChance = false } = {}): ClosingPlan | undefined {
    const { planner, state } = this.#plannerAt(position);
    return planner.plan(state, budget, isLastChance);
  }

  /** Whether a plan was missed for the work that it takes to find enough values that differ. */
  hasGivenUp(position: Position): boolean {
    return this.#plannerAt(position).planner.hasGivenUp;
  }

  #plannerAt(position: Position): { planner: Planner; state: State } {
    const { automaton, caches, state } = enter(position);
    let planner = this.#planners.get(automaton);
    if (planner) return { planner, state };
    const { pool } = automaton.recogniser;
    let terrain = caches.terrains.get(this.#bannedKey);
    if (!terrain) {
      const moves = new Moves(automaton, caches.steps, this.#index, caches.guide, this.banned);
      const walks = new ByteWalks(automaton.tracker, caches.steps, caches.guide, this);
      caches.terrains.set(this.#bannedKey, (terrain = { moves, walks }));
      pool.meter.bytes += TERRAIN_BYTES + 4 * this.#bannedKey.length;
    }
    this.#planners.set(automaton, (planner = new Planner(terrain, pool.meter)));
    return { planner, state };
  }
}

/** Starts one operation under the work limit. Nothing is evicted until it is over. */
function enter(position: Position): { automaton: TokenAutomaton; caches: Caches; state: State } {
  const { automaton, state } = position.locate();
  const { recogniser } = automaton;
  recogniser.pool.meter.startOperation();
  let caches = cachesByAutomaton.get(automaton);
  if (!caches) {
    const guide = new Distances(recogniser.pool, ESTIMATED_BYTES);
    caches = { steps: new ByteSteps(automaton.tracker), guide, terrains: new Map() };
    cachesByAutomaton.set(automaton, caches);
  }
  return { automaton, caches, state: recogniser.states[state] };
}
