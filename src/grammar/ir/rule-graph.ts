import { childrenOf, type Expression, type Rule } from './expression.ts';

/** Every distinct node of one rule's body, without following references. */
export function nodesOf(expression: Expression): Set<Expression> {
  const nodes = new Set([expression]);
  for (const node of nodes) for (const child of childrenOf(node)) nodes.add(child);
  return nodes;
}

export function calleesOf(expression: Expression): Rule[] {
  const callees: Rule[] = [];
  const seen = new Set<Expression | Rule>();
  const visit = (node: Expression): void => {
    if (node.kind === 'reference') {
      if (seen.size < seen.add(node.rule).size) callees.push(node.rule);
    } else if (node.kind === 'sequence' || (node.kind === 'choice' && seen.size < seen.add(node).size))
      node.items.forEach(visit);
    else if (node.kind === 'repeat' || node.kind === 'distinct' || node.kind === 'scope') visit(node.item);
    else if (node.kind === 'deferred') visit(node.standIn);
  };
  visit(expression);
  return callees;
}

/** The root comes first. Each rule's callees are read only after it has been yielded, so its body may change. */
export function* rulesFrom(root: Rule): Generator<Rule> {
  const reached = new Set([root]);
  for (const rule of reached) {
    yield rule;
    for (const callee of calleesOf(rule.body)) reached.add(callee);
  }
}

export interface RuleGroup {
  /** Rules that all lead to each other. */
  rules: Rule[];
  recursive: boolean;
}

/**
 * The rules reachable from `starts` as strongly connected groups, callees first (Tarjan's algorithm).
 * The stack is explicit, because a chain of rules can be longer than the call stack.
 */
export function groupRules(starts: Iterable<Rule>, successorsOf: (rule: Rule) => Rule[]): RuleGroup[] {
  const groups: RuleGroup[] = [];
  const open: Rule[] = [];
  /** A rule's index in `open`, or Infinity once it is in a group. */
  const places = new Map<Rule, number>();
  const path: { place: number; lowest: number; successors: Rule[] }[] = [];
  const enter = (rule: Rule): void => {
    places.set(rule, open.length);
    path.push({ place: open.length, lowest: Infinity, successors: [...successorsOf(rule)] });
    open.push(rule);
  };

  for (const start of starts) {
    if (!places.has(start)) enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const successor = visit.successors.pop();
      if (successor) {
        const place = places.get(successor);
        if (place === undefined) enter(successor);
        else visit.lowest = Math.min(visit.lowest, place);
        continue;
      }
      path.pop();
      if (visit.lowest < visit.place) {
        const caller = path[path.length - 1];
        caller.lowest = Math.min(caller.lowest, visit.lowest);
        continue;
      }
      const rules = open.splice(visit.place).reverse();
      for (const rule of rules) places.set(rule, Infinity);
      groups.push({ rules, recursive: visit.lowest === visit.place });
    }
  }
  return groups;
}
