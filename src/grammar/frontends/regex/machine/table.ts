import { TupleInterner } from '../../../automata/tuple-interner.ts';

/** One state of a deterministic automaton. Row 0 is the start. */
export interface Row {
  accepts: boolean;
  /** By letter: a row, or `NO_ROW`. */
  next: number[];
}

export const NO_ROW = -1;

/** Merging can take a round per state, and is only an economy, so it is given up after this much work. */
const MOST_MERGING_STEPS = 500_000;

/** The same language with no dead state and, where that is cheap, no two states alike. Empty if it has no text. */
export function reduce(rows: readonly Row[]): Row[] {
  const live = liveRows(rows);
  if (!live.has(0)) return [];
  let count = 0;
  const trimmed = regroup(
    rows,
    rows.map((_, row) => (live.has(row) ? count++ : NO_ROW)),
  );
  const groups = equivalents(trimmed);
  return groups ? regroup(trimmed, groups) : trimmed;
}

function liveRows(rows: readonly Row[]): Set<number> {
  const sources = rows.map((): number[] => []);
  rows.forEach(({ next }, row) => next.forEach((target) => sources[target]?.push(row)));
  const live = new Set(rows.flatMap(({ accepts }, row) => (accepts ? [row] : [])));
  for (const row of live) for (const source of sources[row]) live.add(source);
  return live;
}

/** Moore's algorithm: split groups of rows until their members agree on the group that each letter leads to. */
function equivalents(rows: readonly Row[]): number[] | undefined {
  let groups = rows.map(() => 0);
  const stepsPerRound = rows.length * rows[0].next.length;
  for (let steps = stepsPerRound; steps <= MOST_MERGING_STEPS; steps += stepsPerRound) {
    const signatures = new TupleInterner();
    const finer = rows.map(({ accepts, next }) => {
      for (const target of next) signatures.push(groups[target] ?? NO_ROW);
      return signatures.push(Number(accepts)).intern();
    });
    if (finer.every((group, row) => group === groups[row])) return groups;
    groups = finer;
  }
  return undefined;
}

function regroup(rows: readonly Row[], groups: readonly number[]): Row[] {
  const merged: Row[] = [];
  rows.forEach(({ accepts, next }, row) => {
    if (groups[row] !== NO_ROW)
      merged[groups[row]] ??= { accepts, next: next.map((to) => groups[to] ?? NO_ROW) };
  });
  return merged;
}
