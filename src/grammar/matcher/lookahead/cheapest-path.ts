import FlatQueue from 'flatqueue';
import { edgesOf } from '../../automata/terms/derivatives.ts';
import { isLive } from '../../automata/terms/liveness.ts';
import type { Edge, Term } from '../../automata/terms/term.ts';
import type { TermPool } from '../../automata/terms/term-pool.ts';

/** After this many terms, any way to the end will do. */
const MOST_CAREFUL_VISITS = 2000;
/** Small enough that depth only breaks ties. */
const DEPTH_BONUS = 2 ** -22;

interface Visit {
  term: Term;
  cost: number;
  parent: Visit | undefined;
}

/**
 * A* through the derivatives of a regular term whose structure does not tell its cost, such as an
 * intersection. Adds the cost of each term on the way found to `known`.
 */
export function cheapestPath(
  pool: TermPool,
  start: Term,
  priceOf: (edge: Edge) => number,
  known: Map<Term, number>,
): number {
  const queue = new FlatQueue<Visit>();
  const visited = new Set<Term>();
  const restOf = (term: Term): number | undefined => (term.nullable ? 0 : known.get(term));
  const first: Visit = { term: start, cost: 0, parent: undefined };
  for (let visit: Visit | undefined = first; visit; visit = queue.pop()) {
    const rest = restOf(visit.term);
    if (rest !== undefined) {
      for (let on = visit.parent; on; on = on.parent) known.set(on.term, visit.cost + rest - on.cost);
      return visit.cost + rest;
    }
    if (visited.has(visit.term) || !isLive(pool, visit.term)) continue;
    visited.add(visit.term);
    for (const edge of edgesOf(pool, visit.term)) {
      const cost = visit.cost + priceOf(edge);
      const estimate = cost + (restOf(edge.target) ?? edge.target.shortest);
      if (estimate === Infinity) continue;
      const isHurried = visited.size > MOST_CAREFUL_VISITS;
      const priority = isHurried ? estimate - 2 * cost : estimate - DEPTH_BONUS * cost;
      queue.push({ term: edge.target, cost, parent: visit }, priority);
    }
  }
  for (const term of visited) known.set(term, Infinity);
  return Infinity;
}
