import type { Expression, Rule } from '../../ir/expression.ts';
import { calleesOf } from '../../ir/rule-graph.ts';
import type { Builder } from './builder.ts';

/** The root comes first. Each rule's callees are read only after it has been yielded, so its body may change. */
export function* rulesFrom(root: Rule): Generator<Rule> {
  const reached = new Set([root]);
  for (const rule of reached) {
    yield rule;
    for (const callee of calleesOf(rule.body)) reached.add(callee);
  }
}

/** A function that applies `change` to every node of an expression, children first and once each. */
export function rewriter(
  builder: Builder,
  change: (node: Expression) => Expression,
): (node: Expression) => Expression {
  const rewritten = new Map<Expression, Expression>();
  return function rewrite(node) {
    let result = rewritten.get(node);
    if (!result) rewritten.set(node, (result = change(builder.map(node, rewrite))));
    return result;
  };
}
