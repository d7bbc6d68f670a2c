import { chars, choice, literal, repeat, sequence } from '../../ir/build.ts';
import { ANY_CHAR, intersect, unite, type CharSet } from '../../ir/char-set.ts';
import type { Expression, Span } from '../../ir/expression.ts';
import { hasSurrogate, pairsOf } from './symbol-sets.ts';
import type { Tree } from './tree.ts';

/**
 * The expression for a tree with no assertion. Without the `u` flag a set can hold halves of
 * characters. Those that do not pair up with a neighbour are dropped, and added to `narrowed`.
 */
export function plainExpression(tree: Tree, narrowed: Span[] = []): Expression {
  switch (tree.kind) {
    case 'symbol':
      if (!hasSurrogate(tree.set)) return oneOf(tree.set);
      if (tree.span) narrowed.push(tree.span);
      return oneOf(intersect(tree.set, ANY_CHAR));
    case 'sequence':
      return plainSequence(tree.items, narrowed);
    case 'choice':
      return choice(tree.items.map((item) => plainExpression(item, narrowed)));
    case 'repeat': {
      const { item, min, max } = tree;
      // With no upper bound, it does no harm that the RegExp counts a pair as two.
      if (max === Infinity && item.kind === 'symbol' && hasSurrogate(item.set)) {
        return repeat(oneOf(unite([intersect(item.set, ANY_CHAR), pairsOf(item.set, item.set)])), min);
      }
      return repeat(plainExpression(item, narrowed), min, max);
    }
    default:
      throw new TypeError(`A ${tree.kind} is an assertion.`);
  }
}

export function plainSequence(trees: readonly Tree[], narrowed: Span[]): Expression {
  const items: Expression[] = [];
  for (let i = 0; i < trees.length; i++) {
    const [first, second] = [halvesOf(trees[i]), halvesOf(trees[i + 1])];
    const pairs = first && second ? pairsOf(first, second) : [];
    const item = pairs.length > 0 ? oneOf(pairs) : plainExpression(trees[i], narrowed);
    if (pairs.length > 0) i++;
    const last = items.at(-1);
    if (item.kind === 'literal' && last?.kind === 'literal')
      items[items.length - 1] = literal(last.text + item.text);
    else items.push(item);
  }
  return sequence(items);
}

/** The set of a symbol that holds surrogates and nothing else. */
function halvesOf(tree: Tree | undefined): CharSet | undefined {
  if (tree?.kind !== 'symbol') return undefined;
  return tree.set[0] >= 0xd800 && tree.set[tree.set.length - 1] <= 0xdfff ? tree.set : undefined;
}

function oneOf(set: CharSet): Expression {
  return set.length === 2 && set[0] === set[1] ? literal(String.fromCodePoint(set[0])) : chars(set);
}
