/** A node's cost from those of others, which it reads through `costOf`. It must read the same ones each time. */
export type Equation<Node> = (node: Node, costOf: (other: Node) => number) => number;

/**
 * Adds to `known` the least cost of `start` and of all that it depends on. Dependencies may be cyclic,
 * or chained deeper than the call stack.
 */
export function solveLeastCosts<Node>(
  start: Node,
  equation: Equation<Node>,
  known: Map<Node, number>,
): number {
  const settled = known.get(start);
  if (settled !== undefined) return settled;

  const dependants = new Map<Node, Node[]>([[start, []]]);
  for (const [node] of dependants) {
    equation(node, (other) => {
      if (!known.has(other) && dependants.get(other)?.push(node) === undefined) dependants.set(other, [node]);
      return Infinity;
    });
  }

  const costs = new Map<Node, number>();
  const costOf = (node: Node): number => known.get(node) ?? costs.get(node) ?? Infinity;
  const stale = new Set([...dependants.keys()].reverse());
  for (const node of stale) {
    stale.delete(node);
    const cost = equation(node, costOf);
    if (cost >= costOf(node)) continue;
    costs.set(node, cost);
    for (const dependant of dependants.get(node) ?? []) stale.add(dependant);
  }
  for (const node of dependants.keys()) known.set(node, costOf(node));
  return costOf(start);
}
