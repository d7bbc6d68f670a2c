import type { TokenTest } from '../../automata/terms/term.ts';
import { REJECTED } from '../token-automaton.ts';
import type { TokenTable } from '../../vocabulary/token-table.ts';
import { NO_GROUP, type TriggerNfa, type ByteStep } from './nfa.ts';
import { afterText, type Replay } from './replay.ts';
import { freshThread, hasMatched, settle } from './threads.ts';

/** After this many steps a trigger gets the benefit of the doubt. The masks are exact either way. */
const MOST_STEPS = 20_000;

/**
 * Whether the grammar could read some text that leads from one of `starts` to a match.
 * Unless `crossesGroups`, that text holds no group, which would move the grammar's start.
 */
export function canFit(
  nfa: TriggerNfa,
  starts: readonly number[],
  crossesGroups: boolean,
  grammar: Replay,
  table: TokenTable,
): boolean {
  const { automaton, state: first } = grammar.locate();
  const stepsFrom = (places: readonly number[], isAtStart = false): number[] =>
    places.flatMap((place) => settle(nfa, [freshThread(place)], isAtStart).map((thread) => thread.place));
  const targetsOf = (place: number): ByteStep['targets'] => {
    const { targets, group } = nfa.places[place] as ByteStep;
    return crossesGroups || group === NO_GROUP ? targets : new Map();
  };
  const afterByte = (places: number[], byte: number): number[] => [
    ...new Set(stepsFrom(places.flatMap((place) => targetsOf(place).get(byte) ?? []))),
  ];

  const pairs = new Map<string, [place: number, state: number]>();
  const reach = (places: number[], state: number): void => {
    for (const place of places) pairs.set(`${place} ${state}`, [place, state]);
  };
  reach(stepsFrom(starts, true), first);
  let steps = 0;
  for (const [place, state] of pairs.values()) {
    if (hasMatched(freshThread(place)) || steps > MOST_STEPS) return true;
    for (const [byte, target] of targetsOf(place)) {
      const next = afterText(automaton, state, Uint8Array.of(byte));
      if (next !== REJECTED) reach(stepsFrom([target]), next);
      steps++;
    }
    for (const { rest } of automaton.recogniser.states[state].tokens) {
      const { id, negated } = rest.payload as TokenTest;
      if (negated) return true;
      const next = automaton.next(state, id);
      if (next !== REJECTED) reach(table.bytesOf(id).reduce(afterByte, [place]), next);
      steps++;
    }
  }
  return false;
}
