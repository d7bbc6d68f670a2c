import type { Expression, Rule } from '../ir/expression.ts';
import { chartOf, type ChartItem } from './chart.ts';
import { EXPLAIN_LIMITS } from './limits.ts';
import type { PathStep } from './types.ts';

/** From a reference to the root down to the leaf that reads the character at `offset`. Empty if none does. */
export function openNodes(root: Rule, text: string, offset: number): Expression[] {
  const chart = chartOf(root, text);
  let item: ChartItem | undefined = (offset < text.length && chart?.whole) || chart?.waiting[0];
  while (item && item.attempt.from > offset) item = item.attempt.callers[0];
  if (!item) return [];

  const nodes: Expression[] = [];
  for (let outer: ChartItem | undefined = item; outer; outer = outer.attempt.callers[0])
    nodes.push(outer.attempt.node);
  nodes.reverse();
  for (let inner = childAt(item, offset); inner; inner = childAt(inner, offset))
    nodes.push(inner.attempt.node);
  return nodes;
}

function childAt(last: ChartItem, offset: number): ChartItem | undefined {
  let item = last;
  while (item.previous && item.previous.to > offset) item = item.previous;
  return item.child;
}

/** Recursion can make a path as long as its text. */
export function shortened(steps: PathStep[]): PathStep[] {
  const half = EXPLAIN_LIMITS.pathSteps / 2;
  return steps.length > 2 * half ? [...steps.slice(0, half), { name: '…' }, ...steps.slice(1 - half)] : steps;
}
