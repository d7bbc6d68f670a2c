import { Meter } from '../../automata/meter.ts';
import { BEFORE_MATCH, NO_GROUP, type TriggerNfa, type ByteStep } from './nfa.ts';
import { freshThread, hasMatched, settle, type TriggerThread } from './threads.ts';

/** How far the triggers have got in some output. It does not grow with the output. */
export interface SearchState {
  readonly threads: readonly TriggerThread[];
  /** If a trigger has matched, the slot at which the grammar starts. */
  readonly firingSlot: number | undefined;
  /** No match is fewer bytes away. */
  readonly distance: number;
  moves: (SearchMove | undefined)[];
}

export interface SearchMove {
  readonly to: SearchState;
  /** For each slot of `to`: the slot before the byte that it goes on from, `THIS_BYTE` or `UNSET`. */
  readonly sources: Int32Array;
}

const THIS_BYTE = -1;
const UNSET = -2;

/** Where a slot began: at an offset into the bytes just read, or before them, as an earlier slot. */
export type Origin = { offset: number } | { slot: number };

/** Follows a slot back through the first `count` moves. One that has no text begins after them. */
export function originOf(slot: number, moves: readonly SearchMove[], count = moves.length): Origin {
  for (let offset = count - 1; offset >= 0; offset--) {
    slot = moves[offset].sources[slot];
    if (slot < 0) return { offset: slot === THIS_BYTE ? offset : count };
  }
  return { slot };
}

/** The triggers as a deterministic automaton, built as far as output reaches. */
export class Search {
  readonly start: SearchState;
  /** Its bytes are an estimate of what `forget` would free. */
  readonly meter = new Meter();
  readonly #nfa: TriggerNfa;
  readonly #states = new Map<string, SearchState>();
  #withMoves: SearchState[] = [];

  constructor(nfa: TriggerNfa) {
    this.#nfa = nfa;
    this.start = this.#intern(settle(nfa, nfa.searches.map(freshThread), true));
  }

  move(state: SearchState, byte: number): SearchMove {
    return state.moves[byte] ?? this.#learn(state, byte);
  }

  read(state: SearchState, bytes: Uint8Array): SearchMove[] {
    return Array.from(bytes, (byte) => {
      const move = this.move(state, byte);
      state = move.to;
      return move;
    });
  }

  /** States that are still held keep their meaning. */
  forget(): void {
    for (const state of this.#withMoves) state.moves = [];
    this.#withMoves = [];
    this.#states.clear();
    this.meter.bytes = 0;
  }

  #learn(state: SearchState, byte: number): SearchMove {
    const seeds = state.threads.flatMap((thread, index) => {
      const step = this.#nfa.places[thread.place] as ByteStep;
      const place = step.targets.get(byte);
      if (place === undefined) return [];
      const hasGroup = thread.group !== NO_GROUP;
      return {
        place,
        group: hasGroup ? thread.group : Math.max(step.group, NO_GROUP),
        hasBegun: step.group !== BEFORE_MATCH,
        matchSource: thread.hasBegun ? 2 * index : THIS_BYTE,
        groupSource: hasGroup ? 2 * index + 1 : THIS_BYTE,
      };
    });
    const threads = settle(this.#nfa, seeds, false);
    const sources = Int32Array.from(
      threads.flatMap(({ hasBegun, group, matchSource, groupSource }) => [
        hasBegun ? matchSource : UNSET,
        group === NO_GROUP ? UNSET : groupSource,
      ]),
    );
    if (state.moves.length === 0) {
      state.moves = new Array<SearchMove | undefined>(256);
      this.#withMoves.push(state);
      this.meter.retain(2048);
    }
    this.meter.retain(200 + sources.byteLength);
    return (state.moves[byte] = { to: this.#intern(threads), sources });
  }

  #intern(threads: TriggerThread[]): SearchState {
    const key = threads.map(({ place, group, hasBegun }) => `${place} ${hasBegun ? group : -1}`).join();
    let state = this.#states.get(key);
    if (state) return state;
    const { distances } = this.#nfa;
    const winner = threads.findIndex(hasMatched);
    state = {
      threads,
      firingSlot: winner === -1 ? undefined : 2 * winner + Number(threads[winner].group !== NO_GROUP),
      distance: threads.reduce((least, { place }) => Math.min(least, distances[place]), Infinity),
      moves: [],
    };
    this.#states.set(key, state);
    this.meter.retain(200 + 80 * threads.length);
    return state;
  }
}
