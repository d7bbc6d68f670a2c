import { EMPTY, NOTHING, type Expression } from '../../ir/expression.ts';

/** Nodes are shared, so a walk with no memory could take exponential time. */
const known = new WeakMap<Expression, boolean>();

export function isNullable(expression: Expression): boolean {
  if (expression.kind === 'literal') return expression.text === '';
  if (expression.kind === 'chars') return false;
  let nullable = known.get(expression);
  if (nullable === undefined) known.set(expression, (nullable = decide(expression)));
  return nullable;
}

/** What is left of an expression where there is no room for a character. */
export function emptyPart(expression: Expression): Expression {
  return isNullable(expression) ? EMPTY : NOTHING;
}

function decide(expression: Expression): boolean {
  switch (expression.kind) {
    case 'sequence':
    case 'intersection':
      return expression.items.every(isNullable);
    case 'choice':
      return expression.items.some(isNullable);
    case 'repeat':
      return expression.min === 0 || isNullable(expression.item);
    case 'complement':
      return !isNullable(expression.item);
    default:
      throw new TypeError(`A ${expression.kind} is never part of a regex.`);
  }
}
