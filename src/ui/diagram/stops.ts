/** Where the keyboard is: at a rule's name (place 0), or at one of its boxes. */
export interface Stop {
  rule: number;
  place: number;
}

/** The nearest stop that exists. */
export function settled({ rule, place }: Stop, boxCounts: readonly number[]): Stop {
  const nearest = Math.max(0, Math.min(rule, boxCounts.length - 1));
  return { rule: nearest, place: Math.max(0, Math.min(place, boxCounts[nearest] ?? 0)) };
}

/** Undefined for a key that moves nothing. */
export function moved({ rule, place }: Stop, key: string, boxCounts: readonly number[]): Stop | undefined {
  const moves: Record<string, Stop | undefined> = {
    ArrowLeft: { rule, place: place - 1 },
    ArrowRight: { rule, place: place + 1 },
    ArrowUp: { rule: place > 0 ? rule : rule - 1, place: 0 },
    ArrowDown: { rule: rule + 1, place: 0 },
    Home: { rule: 0, place: 0 },
    End: { rule: Infinity, place: 0 },
  };
  const next = moves[key];
  return next && settled(next, boxCounts);
}
