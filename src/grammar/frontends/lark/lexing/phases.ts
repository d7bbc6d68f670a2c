import type { Situation, Step } from './situations.ts';
import type { Effort, Use } from './terminal.ts';

/** Situations that need not be told apart: whatever two of them can both read, they read alike. */
export type Phase = Situation;

/**
 * Merges each situation into the first phase that it fits, and returns the way from a situation to its phase.
 * A grammar whose terminals never collide ends up with one phase.
 */
export function mergeIntoPhases(situations: Situation[], effort: Effort): (situation: Situation) => Phase {
  const parents = new Map<Situation, Situation>();
  const ranks = new Map(situations.map((situation, rank) => [situation, rank]));
  const phaseOf = (situation: Situation): Phase => {
    let phase = situation;
    for (let parent; (parent = parents.get(phase));) phase = parent;
    return phase;
  };

  const merge = (first: Situation, second: Situation): boolean => {
    const joined: Situation[] = [];
    const added: [Phase, Use][] = [];
    const pairs = [[first, second]];
    const fits = (pair: Situation[]): boolean => {
      const [kept, gone] = pair
        .map(phaseOf)
        .sort((a, b) => (ranks.get(a) as number) - (ranks.get(b) as number));
      if (kept === gone) return true;
      parents.set(gone, kept);
      joined.push(gone);
      for (const [use, step] of gone.steps) {
        effort.spend(1 + step.targets.length / 4);
        const rival = kept.steps.get(use);
        if (!rival) {
          kept.steps.set(use, step);
          added.push([kept, use]);
        } else if (!areAlike(step, rival)) return false;
        else
          step.targets.forEach(
            (to, i) => to && to !== rival.targets[i] && pairs.push([to, rival.targets[i] as Situation]),
          );
      }
      return true;
    };
    for (const pair of pairs) {
      if (fits(pair)) continue;
      for (const situation of joined) parents.delete(situation);
      for (const [phase, use] of added) phase.steps.delete(use);
      return false;
    }
    return true;
  };

  const phases: Phase[] = [];
  for (const situation of situations)
    if (!parents.has(situation) && !phases.some((phase) => merge(phase, situation))) phases.push(situation);
  return phaseOf;
}

function areAlike(a: Step, b: Step): boolean {
  return (
    a.targets.length === b.targets.length &&
    a.targets.every((target, index) => !target === !b.targets[index]) &&
    JSON.stringify(a.gap) === JSON.stringify(b.gap)
  );
}
