import type { Expression } from '../../ir/expression.ts';
import type { Builder } from './builder.ts';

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
