import type { CharSet } from '../ir/char-set.ts';

export interface CharMove<Target> {
  set: CharSet;
  target: Target;
}

/** Gathers sorted, disjoint ranges into one set for each target, in the order of their first characters. */
export function movesOf<Target>(
  edges: Iterable<{ from: number; to: number; target: Target }>,
): CharMove<Target>[] {
  const sets = new Map<Target, number[]>();
  for (const { from, to, target } of edges) {
    const set = sets.get(target);
    if (!set) sets.set(target, [from, to]);
    else if (set[set.length - 1] + 1 === from) set[set.length - 1] = to;
    else set.push(from, to);
  }
  return Array.from(sets, ([target, set]) => ({ set, target }));
}
