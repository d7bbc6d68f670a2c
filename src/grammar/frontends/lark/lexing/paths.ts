import { choice, repeat, sequence } from '../../../ir/build.ts';
import { EMPTY, NOTHING, type Expression } from '../../../ir/expression.ts';

/** Texts, by the state that they lead to. */
export type Exits<State> = Map<State, Expression>;

export function joinExits<State>(exits: Iterable<[State, Expression]>): Exits<State> {
  const options = new Map<State, Expression[]>();
  for (const [state, texts] of exits)
    if (texts !== NOTHING && options.get(state)?.push(texts) === undefined) options.set(state, [texts]);
  return new Map(Array.from(options, ([state, all]) => [state, choice(all)]));
}

/** The texts of any number of steps from `start`, by Kleene's algorithm. `onWork` is told of its cost beforehand. */
export function pathsFrom<State>(
  start: State,
  step: (state: State) => Exits<State>,
  onWork: (steps: number) => void,
): Exits<State> {
  const states = new Set([start]);
  let table = new Map<State, Exits<State>>();
  for (const state of states) {
    const exits = step(state);
    table.set(state, exits);
    for (const next of exits.keys()) states.add(next);
  }
  onWork(10 * states.size ** 3);
  for (const via of states) {
    const onward = table.get(via) as Exits<State>;
    const loop = repeat(onward.get(via) ?? NOTHING);
    const beyond = [...onward].filter(([to]) => to !== via);
    const widened = (exits: Exits<State>): Exits<State> => {
      const there = exits === onward ? loop : sequence([exits.get(via) ?? NOTHING, loop]);
      const around = exits === onward ? [] : [...exits].filter(([to]) => to !== via);
      return joinExits([
        ...around,
        ...beyond.map(([to, texts]): [State, Expression] => [to, sequence([there, texts])]),
        [via, exits === onward ? repeat(onward.get(via) ?? NOTHING, 1) : there],
      ]);
    };
    table = new Map(Array.from(table, ([from, exits]) => [from, widened(exits)]));
  }
  return joinExits([[start, EMPTY], ...(table.get(start) as Exits<State>)]);
}
