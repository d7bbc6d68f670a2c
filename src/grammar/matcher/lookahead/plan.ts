/** Tokens that finish a sentence. It holds no state of an automaton, so it outlives an eviction. */
export interface Plan {
  readonly length: number;
  readonly token: number;
  readonly rest: Plan | undefined;
}

export const FINISHED: Plan = { length: 0, token: -1, rest: undefined };

export function startingWith(token: number, rest: Plan): Plan {
  return { length: rest.length + 1, token, rest };
}
