import { edgesOf } from '../../automata/terms/derivatives.ts';
import type { Term } from '../../automata/terms/term.ts';
import type { TermPool } from '../../automata/terms/term-pool.ts';
import { WRITER_LIMITS, writerError } from '../errors.ts';
import { movesOf } from '../moves.ts';

interface Edge {
  from: number;
  to: number;
  target: DfaState;
}

export interface DfaState {
  accepts: boolean;
  /** Sorted and disjoint. */
  edges: Edge[];
}

interface Explored extends DfaState {
  edges: (Edge & { target: Explored })[];
  sources: Set<Explored>;
  /** States of one block have not been told apart yet. */
  block: number;
}

/** The start of the smallest automaton for a regular term, or undefined if the term matches nothing. */
export function minimalDfa(
  pool: TermPool,
  term: Term,
  mostStates = WRITER_LIMITS.states,
): DfaState | undefined {
  const states = trim(explore(pool, term, mostStates));
  if (states.length === 0) return undefined;
  refine(states);
  const leaders = new Map(states.map((state) => [state.block, state]));
  for (const { edges } of leaders.values()) {
    for (const edge of edges) edge.target = leaders.get(edge.target.block) as Explored;
  }
  return leaders.get(states[0].block);
}

/** The start comes first. */
function explore(pool: TermPool, start: Term, mostStates: number): Explored[] {
  const states = new Map<Term, Explored>();
  const stateOf = (term: Term): Explored => {
    let state = states.get(term);
    if (!state)
      states.set(term, (state = { accepts: term.nullable, edges: [], sources: new Set(), block: 0 }));
    if (states.size > mostStates) throw writerError('limit_export_states');
    return state;
  };
  stateOf(start);
  for (const [term, state] of states) {
    state.edges = edgesOf(pool, term).map(({ from, to, target }) => ({ from, to, target: stateOf(target) }));
    for (const { target } of state.edges) target.sources.add(state);
  }
  return [...states.values()];
}

/** Drops the states that lead to no accepting one. */
function trim(states: Explored[]): Explored[] {
  const live = new Set(states.filter(({ accepts }) => accepts));
  for (const state of live) {
    for (const source of state.sources) live.add(source);
  }
  for (const state of live) state.edges = state.edges.filter(({ target }) => live.has(target));
  return states.filter((state) => live.has(state));
}

function signatureOf({ accepts, edges }: Explored): string {
  const moves = movesOf(edges.map(({ from, to, target }) => ({ from, to, target: target.block })));
  return `${accepts} ${moves.map(({ set, target }) => `${set.join()}>${target}`).join(' ')}`;
}

function groupBy<Key>(states: Iterable<Explored>, keyOf: (state: Explored) => Key): Explored[][] {
  const groups = new Map<Key, Explored[]>();
  for (const state of states) {
    const key = keyOf(state);
    if (groups.get(key)?.push(state) === undefined) groups.set(key, [state]);
  }
  return [...groups.values()];
}

/**
 * Moore's refinement. A round looks only at states with a target that has just changed its block, so a
 * long count takes many small rounds and not many whole ones.
 */
function refine(states: Explored[]): void {
  const sizes = [states.length];
  for (let stale = new Set(states); stale.size > 0;) {
    const leaving = groupBy(stale, ({ block }) => block).flatMap((members) => {
      const groups = groupBy(members, signatureOf).sort((a, b) => b.length - a.length);
      // The members that are not stale keep the block. If there are none, the largest group does.
      return members.length < sizes[members[0].block] ? groups : groups.slice(1);
    });
    stale = new Set();
    for (const group of leaving) {
      sizes[group[0].block] -= group.length;
      for (const state of group) {
        state.block = sizes.length;
        for (const source of state.sources) stale.add(source);
      }
      sizes.push(group.length);
    }
  }
}
