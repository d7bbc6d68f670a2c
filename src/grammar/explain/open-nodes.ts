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

/** As in a stack trace, each rule's span is where it stands: at the next rule's name, or at the leaf. */
export function ruleSteps(nodes: readonly Expression[]): PathStep[] {
  const steps: PathStep[] = [];
  for (const node of nodes) {
    const last = steps.at(-1);
    if (last && node.span) last.span = node.span;
    if (node.kind === 'reference' && node.rule.name !== last?.name) steps.push({ name: node.rule.name });
  }
  return shortened(steps);
}

/** Recursion can make a path as long as its text. */
export function shortened(steps: PathStep[]): PathStep[] {
  const half = EXPLAIN_LIMITS.pathSteps / 2;
  return steps.length > 2 * half ? [...steps.slice(0, half), { name: '…' }, ...steps.slice(1 - half)] : steps;
}
