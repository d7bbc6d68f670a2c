import type { State } from '../../automata/earley/frame.ts';
import type { Strand } from '../../automata/memory/threads.ts';
import type { Tracker } from '../../automata/memory/tracker.ts';
import type { Domain } from '../../ir/expression.ts';
import type { TokenTable } from '../../vocabulary/token-table.ts';
import type { ByteSteps } from './byte-steps.ts';
import { Distances } from './distances.ts';
import { byteByByte } from './prices.ts';

/** A walk gives up after this many bytes that bring the end no nearer. */
const PATIENCE = 256;
/** Automaton operations after which it gives up. */
const MOST_WORK = 3_000_000;
const DETOUR = 1;
const WORK_PER_STEP = 40;
const ENTRY_BYTES = 48;

/** Bytes that finish a sentence. */
export interface Walk {
  readonly length: number;
  readonly byte: number;
  readonly rest: Walk | undefined;
  /** How many values it begins that must not repeat. */
  readonly values: number;
}

const ARRIVED: Walk = { length: 0, byte: -1, rest: undefined, values: 0 };

interface Move {
  readonly byte: number;
  readonly distance: number;
  readonly strands: readonly Strand[];
}

type Advance = Omit<Move, 'strands'> & { readonly next: State };

interface Step {
  readonly state: State;
  readonly byte: number;
}

/** The tokens that may be used. */
interface Spelling {
  readonly table: TokenTable;
  readonly byteTokens: ReadonlyMap<number, number>;
  readonly banned: ReadonlySet<number>;
}

/** The bytes after which a state of the parser is equally far from the end, if values may repeat. */
interface Tier {
  readonly distance: number;
  readonly bytes: number[];
}

/**
 * Finishes sentences with tokens of one byte. Their count is a sum over the grammar, but where values must not repeat
 * or parts are not built yet, it takes a walk. Each byte depends on the state alone, so the rest of a walk is the walk from there.
 */
export class ByteWalks {
  /** Whether the last walk ended for the work that it took. */
  wasCutShort = false;
  readonly #tracker: Tracker;
  readonly #steps: ByteSteps;
  readonly #guide: Distances;
  /** The bytes that are tokens. */
  readonly #singles: ReadonlyMap<number, number>;
  readonly #tiers = new Map<State, Tier[]>();
  readonly #dearest = new Map<Domain, number>();
  readonly #newBound: () => Distances;
  #bound: Distances;
  readonly #walks = new WeakMap<State, Walk>();
  readonly #costs = new WeakMap<State, number>();

  constructor(tracker: Tracker, steps: ByteSteps, guide: Distances, { table, byteTokens, banned }: Spelling) {
    this.#tracker = tracker;
    this.#steps = steps;
    this.#guide = guide;
    this.#singles = byteTokens;
    this.#newBound = () => new Distances(tracker.pool, byteByByte(table, byteTokens, banned, this.#dearest));
    this.#bound = this.#newBound();
  }

  /** Whether the grammar alone tells how many bytes finish the sentence. */
  isPlain(state: State): boolean {
    return this.#bound.from(state) === this.#guide.from(state);
  }

  /** Whether `mostBytes` are sure to be enough. It walks only as far as the first state from which a sum is known. */
  fits(start: State, mostBytes: number): boolean {
    const costOf = (state: State): number => this.#costs.get(state) ?? this.#bound.from(state);
    const path = this.#walk(start, mostBytes, (state) => costOf(state) < Infinity);
    if (!path) return false;
    const rest = costOf(path.end);
    path.steps.forEach(({ state }, index) =>
      this.#remember(this.#costs, state, path.steps.length - index + rest),
    );
    this.#learnFrom(path.steps);
    return path.steps.length + rest <= mostBytes;
  }

  /** All the way to the end. Undefined if it finds no way in `mostBytes`. */
  from(start: State, mostBytes: number): Walk | undefined {
    const path = this.#walk(start, mostBytes, (state) => state.ends || this.#walks.has(state));
    if (!path) return undefined;
    let [walk, next] = [this.#walks.get(path.end) ?? ARRIVED, path.end];
    for (const { state, byte } of path.steps.reverse()) {
      const begins = this.#isReading(next) && !this.#isReading(state);
      walk = { length: walk.length + 1, byte, rest: walk, values: walk.values + Number(begins) };
      this.#remember(this.#walks, (next = state), walk);
    }
    return walk;
  }

  #walk(
    start: State,
    mostBytes: number,
    isGoal: (state: State) => boolean,
  ): { steps: Step[]; end: State } | undefined {
    const { meter } = this.#tracker.pool;
    const lastWork = meter.totalWork + MOST_WORK;
    const steps: Step[] = [];
    this.wasCutShort = false;
    let state = start;
    let nearest = { distance: Infinity, length: 0 };
    while (!isGoal(state)) {
      meter.startOperation();
      meter.spend(WORK_PER_STEP);
      const step = this.#stepFrom(state);
      this.wasCutShort = meter.totalWork > lastWork;
      if (!step || steps.length + step.distance >= mostBytes || this.wasCutShort) return undefined;
      if (step.distance < nearest.distance) nearest = { distance: step.distance, length: steps.length };
      else if (steps.length - nearest.length > PATIENCE && !this.#isInDoubt(state)) return undefined;
      steps.push({ state, byte: step.byte });
      state = step.next;
    }
    return { steps, end: state };
  }

  /** Other walks seldom meet a state that nothing else has kept. */
  #remember<Value>(known: WeakMap<State, Value>, state: State, value: Value): void {
    if (state.id < 0) return;
    known.set(state, value);
    this.#tracker.pool.meter.bytes += 2 * ENTRY_BYTES;
  }

  /** Once a walk has found all the values that a scope needs, sums can allow for them, with no more walks. */
  #learnFrom(steps: readonly Step[]): void {
    const learnt = new Map<Domain, number>();
    for (const { state } of steps) {
      for (const { memory } of state.threads ?? []) {
        const { domain, seen, reading } = memory;
        if (!domain || !seen || !reading || domain.needed <= 1 || this.#dearest.has(domain)) continue;
        if (seen.count + 1 >= domain.needed)
          learnt.set(domain, Math.max(seen.longest, reading.length + 1, learnt.get(domain) ?? 0));
      }
    }
    for (const [domain, bytes] of learnt) this.#dearest.set(domain, bytes);
    if (learnt.size > 0) this.#bound = this.#newBound();
  }

  #stepFrom(state: State): Advance | undefined {
    const threads = this.#tracker.threadsOf(state);
    const tiers = threads
      .flatMap((thread) => this.#tiersOf(thread.state))
      .sort((a, b) => a.distance - b.distance);
    // Each value starts from another byte, and so seldom tries those that the values before it took.
    const turn = Math.max(
      ...threads.map(
        ({ memory }) => (memory.doubted?.seen?.count ?? 0) * (memory.doubted?.reading?.length ?? 0),
      ),
    );
    // A byte that makes the value new is worth a short detour. One that only puts the value off is the last resort.
    const [doubtful, idle]: Move[][] = [[], []];
    const firstLive = (moves: Move[]): Advance | undefined => {
      for (const { strands, ...move } of moves.splice(0)) {
        const next = this.#tracker.close(strands);
        if (next) return { ...move, next };
      }
    };
    for (const { distance, bytes } of tiers) {
      let found = distance > tiers[0].distance + DETOUR ? firstLive(doubtful) : undefined;
      for (let i = 0; i < bytes.length && !found; i++) {
        const byte = bytes[(turn + i) % bytes.length];
        const move = { byte, distance, strands: this.#tracker.scan(state, Uint8Array.of(byte), 0, 1) };
        if (move.strands.length === 0) continue;
        const scopes = move.strands.map(({ memory }) => memory.doubted);
        const isNew = move.strands.some(({ memory }) => memory.isReading && !memory.doubted);
        if (!scopes.includes(undefined)) (scopes[0]?.reading?.isAfterBlank ? idle : doubtful).push(move);
        else if (isNew || doubtful.length === 0) found = firstLive([move]);
        else idle.push(move);
      }
      if (found) return found;
    }
    return firstLive(doubtful) ?? firstLive(idle);
  }

  #tiersOf(state: State): Tier[] {
    let tiers = this.#tiers.get(state);
    if (tiers) return tiers;
    const { recogniser } = this.#tracker;
    const byDistance = new Map<number, number[]>();
    for (const byte of this.#steps.candidates(state)) {
      const items = this.#singles.has(byte) ? recogniser.step(state.parts, byte) : [];
      const distance = items.length > 0 ? this.#guide.from(recogniser.close(items)) : Infinity;
      if (distance < Infinity && byDistance.get(distance)?.push(byte) === undefined)
        byDistance.set(distance, [byte]);
    }
    tiers = Array.from(byDistance, ([distance, bytes]) => ({ distance, bytes: bytes.sort(byLegibility) }));
    this.#tiers.set(state, tiers);
    recogniser.pool.meter.bytes += tiers.reduce(
      (sum, { bytes }) => sum + 2 * ENTRY_BYTES + 8 * bytes.length,
      ENTRY_BYTES,
    );
    return tiers;
  }

  #isInDoubt(state: State): boolean {
    return state.threads?.every(({ memory }) => memory.doubted !== undefined) ?? false;
  }

  #isReading(state: State): boolean {
    return state.threads?.every(({ memory }) => memory.isReading) ?? false;
  }
}

/** Letters before digits before signs, where any will do. */
function byLegibility(a: number, b: number): number {
  const rank = (byte: number): number =>
    [/[a-z]/, /[A-Z]/, /\d/, /[^]/].findIndex((kind) => kind.test(String.fromCharCode(byte)));
  return rank(a) - rank(b) || a - b;
}
