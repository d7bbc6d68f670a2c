/** Tokens that finish a sentence. It holds no state of an automaton, so it outlives an eviction. */
export interface ClosingPlan {
  readonly length: number;
  readonly token: number;
  readonly rest: ClosingPlan | undefined;
}

export const FINISHED: ClosingPlan = { length: 0, token: -1, rest: undefined };

export function startingWith(token: number, rest: ClosingPlan): ClosingPlan {
  return { length: rest.length + 1, token, rest };
}
